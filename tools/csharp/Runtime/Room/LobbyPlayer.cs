#nullable enable
using System;

namespace Camber
{
    /// <summary>A driver in a room. It expires as a <see cref="Value"/> does.</summary>
    public readonly struct LobbyPlayer
    {
        private static readonly Func<Value, LobbyPlayer> s_read = row => new LobbyPlayer(row);

        private LobbyPlayer(Value row) => Raw = row;

        /// <summary>All of it, for the keys that have no property here.</summary>
        public Value Raw { get; }

        /// <summary>The id of the driver's car.</summary>
        public EntityId Car => Raw["car"].Text.ToId();

        /// <summary>The name to show.</summary>
        public Utf8Text Name => Raw["name"].Text;

        /// <summary>The account; empty unless the client may see it.</summary>
        public Utf8Text Account => Raw["account"].Text;

        /// <summary>The class that the driver chose; empty for none.</summary>
        public Utf8Text ClassName => Raw["class"].Text;

        /// <summary>Whether it is a built-in driver.</summary>
        public bool IsBot => Raw["bot"].IsTrue;

        /// <summary>Whether the driver may start the race.</summary>
        public bool IsHost => Raw["host"].IsTrue;

        /// <summary>False while the seat is kept for a lost connection.</summary>
        public bool IsConnected => Raw["connected"].IsTrue;

        /// <summary>Whether the driver is ready, or after a race has asked for a rematch.</summary>
        public bool IsReady => Raw["ready"].IsTrue;

        /// <summary>The driver's own map, such as a skin.</summary>
        public Value Data => Raw["data"];

        internal static ValueList<LobbyPlayer> List(Value rows) =>
            new ValueList<LobbyPlayer>(rows, s_read);
    }
}
