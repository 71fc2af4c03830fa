#nullable enable
using Camber.Native;

namespace Camber
{
    /// <summary>How far a race has got.</summary>
    public enum RacePhase
    {
        /// <summary>A lobby.</summary>
        Waiting,
        /// <summary>The cars are held on the grid.</summary>
        Countdown,
        /// <summary>The race is on.</summary>
        Running,
        /// <summary>The race has ended.</summary>
        Over,
    }

    /// <summary>A race. It is a copy, which never expires.</summary>
    public readonly struct Race
    {
        private readonly CRace _race;

        internal Race(in CRace race) => _race = race;

        /// <summary>How far it has got.</summary>
        public RacePhase Phase => _race.Phase;

        /// <summary>The time since the start, which is negative in the countdown.</summary>
        public double Seconds => _race.Seconds;

        /// <summary>The laps to do: 1 on an open track or an endless road, and 0 in a match.</summary>
        public int Laps => (int)_race.Laps;

        /// <summary>The metres from the start line to the finish.</summary>
        public double Distance => _race.Distance;

        /// <summary>Where the start line is.</summary>
        public double StartAlong => _race.StartAlong;

        /// <summary>Where the finish line is.</summary>
        public double FinishAlong => _race.FinishAlong;
    }
}
