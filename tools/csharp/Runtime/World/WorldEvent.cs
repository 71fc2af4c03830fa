#nullable enable

namespace Camber
{
    /// <summary>Something that happened in the world. It expires when its handler returns.</summary>
    public readonly struct WorldEvent
    {
        internal WorldEvent(Value body) => Raw = body;

        /// <summary>All of it, as {type, tick, ...}.</summary>
        public Value Raw { get; }

        /// <summary>Its type, such as "car.landed" or "game.emit".</summary>
        public Utf8Text Type => Raw["type"].Text;

        /// <summary>The tick at which it happened.</summary>
        public long Tick => (long)Raw["tick"].Number;

        /// <summary>One of its keys, such as "entityId".</summary>
        public Value this[string key] => Raw[key];
    }
}
