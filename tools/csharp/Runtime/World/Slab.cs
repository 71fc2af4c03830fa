#nullable enable
using Camber.Native;

namespace Camber
{
    /// <summary>A piece of an endless road. It is a copy, which never expires.</summary>
    public readonly struct Slab
    {
        private readonly CSlab _slab;

        internal unsafe Slab(CSlab* slab)
        {
            _slab = *slab;
            Id = new EntityId(slab->Id);
        }

        /// <summary>Its id.</summary>
        public EntityId Id { get; }

        /// <summary>Its number in its ring.</summary>
        public int Index => (int)_slab.Index;

        /// <summary>Its place along the world's X axis.</summary>
        public double X => _slab.X;

        /// <summary>Its height.</summary>
        public double Y => _slab.Y;

        /// <summary>Its place along the world's Z axis.</summary>
        public double Z => _slab.Z;

        /// <summary>Its heading.</summary>
        public double Yaw => _slab.Yaw;
    }
}
