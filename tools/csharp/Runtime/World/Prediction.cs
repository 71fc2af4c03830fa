#nullable enable

namespace Camber
{
    /// <summary>What has become of an event.</summary>
    public enum Fate
    {
        /// <summary>It has just happened in the predicted world. One of the next two follows.</summary>
        Predicted,
        /// <summary>It was predicted, and the server had it too.</summary>
        Confirmed,
        /// <summary>It was predicted, and the server did not have it.</summary>
        Cancelled,
        /// <summary>The server had it, and it was not predicted.</summary>
        Unpredicted,
    }

    /// <summary>News of an event, as early as it can be known.</summary>
    public readonly struct Prediction
    {
        internal Prediction(ulong id, Fate fate, WorldEvent happening)
        {
            Id = id;
            Fate = fate;
            Event = happening;
        }

        /// <summary>From 1, and the same in both pieces of news of one event.</summary>
        public ulong Id { get; }

        /// <summary>What has become of it.</summary>
        public Fate Fate { get; }

        /// <summary>The server's event, or else as it was first predicted.</summary>
        public WorldEvent Event { get; }

        /// <summary>Whether this is the first news of the event, and so the time for its effect.</summary>
        public bool IsNew => Fate is Fate.Predicted or Fate.Unpredicted;
    }
}
