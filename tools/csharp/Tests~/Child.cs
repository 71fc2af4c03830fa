using System;
using System.Diagnostics;
using System.IO;

namespace Camber.Tests
{
    /// <summary>A program that a test runs, and that ends with it.</summary>
    internal sealed class Child : IDisposable
    {
        private readonly Process _process;

        public Child(string program, string arguments, string folder = ".") =>
            _process = Process.Start(new ProcessStartInfo(program, arguments)
            {
                WorkingDirectory = folder,
                RedirectStandardOutput = true,
                UseShellExecute = false,
            });

        public StreamReader Output => _process.StandardOutput;

        /// <summary>Runs a program that must succeed, and gives its output.</summary>
        public static string Run(string program, string arguments, string folder = ".")
        {
            using var child = new Child(program, arguments, folder);
            string output = child.Output.ReadToEnd();
            child._process.WaitForExit();
            Assert.True(child._process.ExitCode == 0, $"`{program} {arguments}` succeeds: {output}");
            return output.Trim();
        }

        public void Kill()
        {
            if (!_process.HasExited)
                _process.Kill();
            _process.WaitForExit();
        }

        public void Dispose()
        {
            Kill();
            _process.Dispose();
        }
    }
}
