#nullable enable
using System;

namespace Camber.Native
{
    /// <summary>
    /// Has an ahead-of-time compiler make a native entry for a method. They know the attribute by
    /// its name, so the package needs no engine's assembly for it.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
