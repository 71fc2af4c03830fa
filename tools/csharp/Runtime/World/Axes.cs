#nullable enable
using System;

namespace Camber
{
    /// <summary>Which side of a scene is the driver's right.</summary>
    public enum Handedness
    {
        /// <summary>Facing +Z, right is +X. Steering right makes yaw grow.</summary>
        Left,
        /// <summary>Facing +Z, right is -X. Steering right makes yaw shrink.</summary>
        Right,
    }

    /// <summary>
    /// Takes a scene's coordinates to an engine's, so that a car which steers right is seen to. Y
    /// and Z stay, and X is negated where the scene's handedness is not the engine's.
    /// </summary>
    public readonly struct Axes
    {
        private readonly bool _mirrors;
        private readonly bool _facesBack;

        private Axes(bool mirrors, bool facesBack)
        {
            _mirrors = mirrors;
            _facesBack = facesBack;
        }

        /// <summary>For Unity: left-handed, with models that face +Z.</summary>
        public static Axes Unity(Handedness scene) => new Axes(scene != Handedness.Left, false);

        /// <summary>For Godot: right-handed, with models that face -Z.</summary>
        public static Axes Godot(Handedness scene) => new Axes(scene != Handedness.Right, true);

        /// <summary>A point or a velocity. The same call takes an engine's back to the scene.</summary>
        public (float X, float Y, float Z) Vector(double x, double y, double z) =>
            ((float)(_mirrors ? -x : x), (float)y, (float)z);

        /// <summary>Where an entity is.</summary>
        public (float X, float Y, float Z) Position(WorldEntity entity) =>
            Vector(entity.X, entity.Y, entity.Z);

        /// <summary>The engine's angle about Y for a yaw, in radians from -π to π.</summary>
        public float Heading(double yaw) =>
            (float)Math.IEEERemainder((_mirrors ? -yaw : yaw) + (_facesBack ? Math.PI : 0), 2 * Math.PI);

        /// <summary>The same turn as a quaternion.</summary>
        public (float X, float Y, float Z, float W) Rotation(double yaw)
        {
            double half = Heading(yaw) / 2.0;
            return (0, (float)Math.Sin(half), 0, (float)Math.Cos(half));
        }
    }
}
