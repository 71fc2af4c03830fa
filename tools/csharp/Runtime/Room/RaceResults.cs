#nullable enable
using System;

namespace Camber
{
    /// <summary>How a race ended. It expires as a <see cref="Value"/> does.</summary>
    public readonly struct RaceResults
    {
        internal RaceResults(Value message) => Raw = message;

        /// <summary>All of it, for the keys that have no property here.</summary>
        public Value Raw { get; }

        /// <summary>The id of the recording; empty without one.</summary>
        public Utf8Text Run => Raw["run"].Text;

        /// <summary>Such as "complete".</summary>
        public Utf8Text Outcome => Raw["outcome"].Text;

        /// <summary>Whether the server has them on its disk.</summary>
        public bool Stored => Raw["stored"].IsTrue;

        /// <summary>A row for everyone who started, by position.</summary>
        public ValueList<RaceResult> Rows => RaceResult.List(Raw["results"]);
    }

    /// <summary>One driver's row of <see cref="RaceResults"/>.</summary>
    public readonly struct RaceResult
    {
        private static readonly Func<Value, RaceResult> s_read = row => new RaceResult(row);

        private RaceResult(Value row) => Raw = row;

        /// <summary>All of it, for the keys that have no property here.</summary>
        public Value Raw { get; }

        /// <summary>The place, from 1.</summary>
        public int Position => (int)Raw["position"].Number;

        /// <summary>The id of the driver's car.</summary>
        public EntityId Car => Raw["car"].Text.ToId();

        /// <summary>The name to show.</summary>
        public Utf8Text Name => Raw["name"].Text;

        /// <summary>Whether it is a built-in driver.</summary>
        public bool IsBot => Raw["bot"].IsTrue;

        /// <summary>Whether the driver crossed the line.</summary>
        public bool Finished => Raw["finished"].IsTrue;

        /// <summary>Such as "finished" or "left".</summary>
        public Utf8Text Ending => Raw["ending"].Text;

        /// <summary>The time of a driver who finished.</summary>
        public double? Seconds => Raw["seconds"].NumberOrNull;

        /// <summary>The laps completed.</summary>
        public int Laps => (int)Raw["laps"].Number;

        /// <summary>The best lap's time, if there was a lap.</summary>
        public double? BestLapSeconds => Raw["bestLapSeconds"].NumberOrNull;

        /// <summary>The score, in a game that keeps one.</summary>
        public double? Score => Raw["score"].NumberOrNull;

        internal static ValueList<RaceResult> List(Value rows) =>
            new ValueList<RaceResult>(rows, s_read);
    }
}
