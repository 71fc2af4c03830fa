#nullable enable

namespace Camber
{
    /// <summary>What a room is doing.</summary>
    public enum LobbyPhase
    {
        /// <summary>It waits for its drivers.</summary>
        Waiting,
        /// <summary>The cars are held on the grid.</summary>
        Countdown,
        /// <summary>The race is on.</summary>
        Running,
        /// <summary>The race has ended.</summary>
        Over,
        /// <summary>It has no race.</summary>
        Open,
    }

    /// <summary>Who is in the room, and what it is doing. It expires as a <see cref="Value"/> does.</summary>
    public readonly struct Lobby
    {
        internal Lobby(Value message) => Raw = message;

        /// <summary>All of it, for the keys that have no property here.</summary>
        public Value Raw { get; }

        /// <summary>What the room is doing. It can run ahead of the view.</summary>
        public LobbyPhase Phase => Raw["phase"].Text switch
        {
            var phase when phase == "waiting" => LobbyPhase.Waiting,
            var phase when phase == "countdown" => LobbyPhase.Countdown,
            var phase when phase == "running" => LobbyPhase.Running,
            var phase when phase == "over" => LobbyPhase.Over,
            _ => LobbyPhase.Open,
        };

        /// <summary>The seconds that were left of the wait when this was sent, if it ends.</summary>
        public double? StartsIn => Raw["startsIn"].NumberOrNull;

        /// <summary>The drivers, bots too.</summary>
        public ValueList<LobbyPlayer> Players => LobbyPlayer.List(Raw["players"]);

        /// <summary>The room's terms, such as "minDrivers".</summary>
        public Value Terms => Raw["terms"];
    }
}
