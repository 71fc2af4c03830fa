using System;
using System.Collections.Generic;

namespace Camber.Tests
{
    internal static class Assert
    {
        public static void True(bool holds, string claim)
        {
            if (!holds)
                throw new AssertionException($"it is not so that {claim}");
        }

        public static void Equal<T>(T expected, T actual) =>
            True(EqualityComparer<T>.Default.Equals(expected, actual), $"<{actual}> is <{expected}>");

        public static void Near(double expected, double actual, double within) =>
            True(Math.Abs(actual - expected) <= within, $"{actual} is within {within} of {expected}");

        public static void Holds(string part, string text) =>
            True(text.Contains(part, StringComparison.Ordinal), $"<{text}> holds <{part}>");

        /// <summary>The exception must be of just that type.</summary>
        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown) when (thrown.GetType() == typeof(T))
            {
                return thrown;
            }
            throw new AssertionException($"no {typeof(T).Name} was thrown");
        }

        public static T Throws<T>(Func<object?> read) where T : Exception =>
            Throws<T>(() => { read(); });

        public static void Expired(Func<object?> read) =>
            Holds("expired", Throws<InvalidOperationException>(read).Message);
    }

    internal sealed class AssertionException : Exception
    {
        public AssertionException(string message) : base(message) { }
    }
}
