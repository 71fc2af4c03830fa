#nullable enable
using Camber.Native;

namespace Camber
{
    /// <summary>A disc, or a box that turns with its entity, about the entity's position.</summary>
    public readonly struct Footprint
    {
        private readonly CFootprint _footprint;

        internal Footprint(in CFootprint footprint) => _footprint = footprint;

        /// <summary>Whether a patch is enabled, or a trigger armed.</summary>
        public bool Enabled => _footprint.Enabled != 0;

        /// <summary>Whether it is a disc, and not a box.</summary>
        public bool IsDisc => _footprint.Disc != 0;

        /// <summary>A disc's radius.</summary>
        public double Radius => _footprint.Radius;

        /// <summary>Half of a box's width.</summary>
        public double HalfWidth => _footprint.HalfWidth;

        /// <summary>Half of a box's depth.</summary>
        public double HalfDepth => _footprint.HalfDepth;
    }
}
