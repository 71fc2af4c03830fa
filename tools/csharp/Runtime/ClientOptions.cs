#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>What a client does in its room.</summary>
    public enum ClientRole
    {
        /// <summary>It gets a seat.</summary>
        Driver,
        /// <summary>It watches.</summary>
        Spectator,
        /// <summary>It watches and commands.</summary>
        Director,
    }

    /// <summary>How the world reaches a client.</summary>
    public enum StreamKind
    {
        /// <summary>Exact and predicted, in the fewest bytes.</summary>
        Mirror,
        /// <summary>Within 1 cm, for the least CPU.</summary>
        Delta,
        /// <summary>Exact, in the most bytes.</summary>
        Plain,
    }

    /// <summary>Where to connect, and what to join. Connecting copies all of it.</summary>
    public sealed class ClientOptions
    {
        /// <summary>HOST:PORT or [IPV6]:PORT, after "tls://" for TLS.</summary>
        public string Address { get; set; } = "127.0.0.1:7400";

        /// <summary>For TLS, a PEM file of certificates to trust in place of the system's.</summary>
        public string? CaFile { get; set; }

        /// <summary>Keeps inputs and snapshots to the connection.</summary>
        public bool NoUdp { get; set; }

        /// <summary>The room to join; "main" by default.</summary>
        public string? Room { get; set; }

        /// <summary>In place of a room, a queue for quick match.</summary>
        public string? Match { get; set; }

        /// <summary>A map of the keys of `create`, to make the room if it is not there.</summary>
        public Value Create { get; set; }

        /// <summary>Joins nothing, and only carries requests, as a menu does.</summary>
        public bool NoRoom { get; set; }

        /// <summary>Driver by default.</summary>
        public ClientRole Role { get; set; }

        /// <summary>Mirror by default, which alone predicts.</summary>
        public StreamKind Stream { get; set; }

        /// <summary>Snapshots a second; 0 for the server's default.</summary>
        public double Rate { get; set; }

        /// <summary>The name that others see.</summary>
        public string? Name { get; set; }

        /// <summary>The class of car to drive.</summary>
        public string? ClassName { get; set; }

        /// <summary>Without a secret, a list of the classes that the driver may pick.</summary>
        public Value Classes { get; set; }

        /// <summary>Without a secret, a small map that everyone in the room gets.</summary>
        public Value Data { get; set; }

        /// <summary>A JWT, if the server has a secret.</summary>
        public string? Token { get; set; }

        /// <summary>An earlier <see cref="Welcome.Resume"/>, to take that seat back.</summary>
        public string? Resume { get; set; }

        /// <summary>A map of further keys of `join`, such as "vars".</summary>
        public Value OtherKeys { get; set; }

        /// <summary>For how long the server may say nothing.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>For how long a lost connection is worth another try; not at all by default.</summary>
        public TimeSpan ResumeWithin { get; set; }

        /// <summary>Returns a camber_client that tells <paramref name="inbox"/> its news.</summary>
        internal unsafe void* Connect(Inbox inbox)
        {
            fixed (byte* address = Utf8.Encode(Address), caFile = Utf8.Encode(CaFile))
            fixed (byte* room = Utf8.Encode(Room), match = Utf8.Encode(Match))
            fixed (byte* role = Utf8.Encode(NameOf(Role)), stream = Utf8.Encode(NameOf(Stream)))
            fixed (byte* name = Utf8.Encode(Name), className = Utf8.Encode(ClassName))
            fixed (byte* token = Utf8.Encode(Token), resume = Utf8.Encode(Resume))
            fixed (byte* create = Create.Kept, otherKeys = OtherKeys.Kept)
            fixed (byte* classes = Classes.Kept, data = Data.Kept)
            {
                var options = new CClientOptions
                {
                    Address = address,
                    CaFile = caFile,
                    NoUdp = NoUdp ? (byte)1 : (byte)0,
                    Room = room,
                    Match = match,
                    Create = Create.At(create),
                    NoRoom = NoRoom ? (byte)1 : (byte)0,
                    Role = role,
                    Stream = stream,
                    Rate = Rate,
                    Name = name,
                    ClassName = className,
                    Classes = Classes.At(classes),
                    Data = Data.At(data),
                    Token = token,
                    Resume = resume,
                    OtherKeys = OtherKeys.At(otherKeys),
                    TimeoutSeconds = Seconds(Timeout),
                    ResumeSeconds = Seconds(ResumeWithin),
                };
                inbox.Listen(&options);
                CError error;
                void* client = C.camber_client_connect(&options, &error);
                return client != null ? client : throw CamberException.From(&error);
            }
        }

        private static string NameOf(ClientRole role) => role switch
        {
            ClientRole.Driver => "driver",
            ClientRole.Spectator => "spectator",
            ClientRole.Director => "director",
            _ => throw new ArgumentOutOfRangeException(nameof(role)),
        };

        private static string NameOf(StreamKind stream) => stream switch
        {
            StreamKind.Mirror => "mirror",
            StreamKind.Delta => "delta",
            StreamKind.Plain => "plain",
            _ => throw new ArgumentOutOfRangeException(nameof(stream)),
        };

        internal static double Seconds(TimeSpan span) =>
            span == System.Threading.Timeout.InfiniteTimeSpan ? double.PositiveInfinity : span.TotalSeconds;
    }
}
