using System;
using System.IO;
using System.Linq;

namespace Camber.Tests
{
    /// <summary>The built server, on a free port of loopback.</summary>
    internal sealed class Server : IDisposable
    {
        public static readonly string Program =
            Environment.GetEnvironmentVariable("CAMBER") ?? Path.GetFullPath("build/camber");

        private readonly Child _child;

        public Server(string arguments = "skidpad")
        {
            const string Flags = "--listen 127.0.0.1:0 --threads 1 --no-record --log-level error";
            _child = new Child(Program, $"serve {arguments} {Flags}");
            Address = _child.Output.ReadLine().Split(' ').Last();
        }

        public string Address { get; }

        public CamberClient Connect(ClientOptions? options = null)
        {
            options ??= new ClientOptions();
            options.Address = Address;
            return CamberClient.Connect(options);
        }

        public CamberClient Join(ClientOptions? options = null)
        {
            CamberClient client = Connect(options);
            client.Until(() => client.Info.Joined);
            return client;
        }

        public CamberClient Create(Value scene, StreamKind stream = StreamKind.Mirror) =>
            Join(new ClientOptions { Create = Value.Map(("scene", scene)), Stream = stream });

        public void Kill() => _child.Kill();

        public void Dispose() => _child.Dispose();
    }
}
