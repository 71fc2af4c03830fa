#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>
    /// What the server said as the client joined, resumed or entered a new run. It expires as a
    /// <see cref="Value"/> does.
    /// </summary>
    public readonly struct Welcome
    {
        internal Welcome(Value message) => Raw = message;

        /// <summary>All of it, for the keys that have no property here.</summary>
        public Value Raw { get; }

        /// <summary>The room's name.</summary>
        public Utf8Text Room => Raw["room"].Text;

        /// <summary>The id of the recording; empty without one.</summary>
        public Utf8Text Run => Raw["run"].Text;

        /// <summary>The id of the client's car, if it drives.</summary>
        public EntityId? Car => Raw["car"].Exists ? Raw["car"].Text.ToId() : (EntityId?)null;

        /// <summary>The ticks in a second.</summary>
        public int TickRate => (int)Raw["tickRate"].Number;

        /// <summary>What <see cref="ClientOptions.Resume"/> takes. Keep it private.</summary>
        public Utf8Text Resume => Raw["resume"].Text;

        /// <summary>The scene, shaped like its JSON.</summary>
        public Value Scene => Raw["scene"];

        /// <summary>A list of the classes that the client may choose.</summary>
        public Value Classes => Raw["classes"];

        /// <summary>A list of the names of the buttons, by bit.</summary>
        public Value ButtonNames => Raw["buttons"];

        /// <summary>The drivers, bots too.</summary>
        public ValueList<LobbyPlayer> Players => LobbyPlayer.List(Raw["players"]);

        /// <summary>Which side is right in this scene, for <see cref="Axes"/>.</summary>
        public Handedness Handedness
        {
            get
            {
                Utf8Text chosen = FindEnabled("Rules")["handedness"].Text;
                bool right = chosen.IsEmpty ? FindEnabled("Track").Exists : chosen == "right";
                return right ? Handedness.Right : Handedness.Left;
            }
        }

        /// <summary>The button of this name, such as a game's "fire".</summary>
        /// <exception cref="CamberException">The room has none.</exception>
        public unsafe Buttons Button(string name)
        {
            Value names = ButtonNames;
            Span<byte> encoded = Utf8.Encode(name, stackalloc byte[Utf8.StackBytes]);
            CError error;
            fixed (byte* kept = names.Kept, text = encoded)
            {
                Buttons button = C.camber_button(names.At(kept), text, &error);
                return button != Buttons.None ? button : throw CamberException.From(&error);
            }
        }

        private Value FindEnabled(string component)
        {
            foreach (Value entity in Scene)
            {
                Value props = entity["components"][component];
                if (props["enabled"].IsTrue)
                    return props;
            }
            return default;
        }
    }
}
