#nullable enable
using Camber.Native;

namespace Camber
{
    /// <summary>How the connection fares. It is a copy, which never expires. Counts are totals.</summary>
    public readonly struct ClientInfo
    {
        private readonly CClientInfo _info;

        internal ClientInfo(in CClientInfo info) => _info = info;

        /// <summary>Whether the connection lives and has a view, or with NoRoom an answer.</summary>
        public bool Joined => _info.Joined != 0;

        /// <summary>Whether inputs and snapshots go by datagram now.</summary>
        public bool Udp => _info.Udp != 0;

        /// <summary>The round trip; 0 until it is known.</summary>
        public double RoundTripSeconds => _info.RoundTripSeconds;

        /// <summary>The server's clock now, as near as can be told.</summary>
        public double Tick => _info.Tick;

        /// <summary>How many ticks early the worst of the latest inputs arrived.</summary>
        public double Lead => _info.Lead;

        /// <summary>Snapshots received.</summary>
        public long Snapshots => (long)_info.Snapshots;

        /// <summary>Inputs sent.</summary>
        public long Inputs => (long)_info.Inputs;

        /// <summary>Inputs that missed their tick.</summary>
        public long LateInputs => (long)_info.LateInputs;

        /// <summary>Times that the mirror's hash differed from the server's.</summary>
        public long Desyncs => (long)_info.Desyncs;

        /// <summary>Bytes received.</summary>
        public long BytesDown => (long)_info.BytesDown;

        /// <summary>Bytes sent.</summary>
        public long BytesUp => (long)_info.BytesUp;

        /// <summary>The bytes of each welcome and of the snapshot after it.</summary>
        public long JoinBytes => (long)_info.JoinBytes;

        /// <summary>How snapshots have moved the client's predicted car.</summary>
        public Corrections OwnCorrections => new Corrections(_info.Own);

        /// <summary>How they have moved the other seats' cars.</summary>
        public Corrections RivalCorrections => new Corrections(_info.Rivals);
    }

    /// <summary>The times that a snapshot has moved a predicted car.</summary>
    public readonly struct Corrections
    {
        private readonly CClientCorrections _corrections;

        internal Corrections(in CClientCorrections corrections) => _corrections = corrections;

        /// <summary>How many there were.</summary>
        public long Count => (long)_corrections.Count;

        /// <summary>Their lengths together.</summary>
        public double TotalMetres => _corrections.TotalM;

        /// <summary>The longest.</summary>
        public double WorstMetres => _corrections.WorstM;
    }
}
