using System;
using System.IO;

namespace Camber.Tests
{
    /// <summary>A temporary folder.</summary>
    internal sealed class Folder : IDisposable
    {
        public string Name { get; } =
            Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"camber-{Guid.NewGuid()}")).FullName;

        public string this[string file] => Path.Combine(Name, file);

        public void Dispose() => Directory.Delete(Name, recursive: true);
    }
}
