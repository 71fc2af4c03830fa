#nullable enable
using Camber.Native;

namespace Camber
{
    /// <summary>How one car stands in a race. It is a copy, which never expires.</summary>
    public readonly struct Standing
    {
        private readonly CStanding _standing;

        internal unsafe Standing(CClientStanding* row)
        {
            _standing = row->Standing;
            Id = new EntityId(row->Id);
        }

        /// <summary>The car's id.</summary>
        public EntityId Id { get; }

        /// <summary>Its place, from 1.</summary>
        public int Position => (int)_standing.Position;

        /// <summary>The laps that it has completed.</summary>
        public int Laps => (int)_standing.Laps;

        /// <summary>The metres past the start line, which are negative on the grid.</summary>
        public double Distance => _standing.Distance;

        /// <summary>Its last lap's time; 0 until there is one.</summary>
        public double LastLapSeconds => _standing.LastLapSeconds;

        /// <summary>Its best lap's time; 0 until there is one.</summary>
        public double BestLapSeconds => _standing.BestLapSeconds;

        /// <summary>Whether it has crossed the finish line.</summary>
        public bool Finished => _standing.Finished != 0;

        /// <summary>When it did.</summary>
        public double FinishSeconds => _standing.FinishSeconds;

        /// <summary>Whether it is going the wrong way.</summary>
        public bool WrongWay => _standing.WrongWay != 0;

        /// <summary>Its score, in a game that keeps one.</summary>
        public double? Score => _standing.Scored != 0 ? _standing.Score : (double?)null;

        /// <summary>Whether the game has put it out.</summary>
        public bool Eliminated => _standing.Eliminated != 0;
    }
}
