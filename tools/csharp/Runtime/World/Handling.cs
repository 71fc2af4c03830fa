#nullable enable
using Camber.Native;

namespace Camber
{
    /// <summary>The numbers of a car's drive law, as CarDrive names them.</summary>
    public readonly struct Handling
    {
        private readonly CHandling _handling;

        internal Handling(in CHandling handling) => _handling = handling;

        /// <summary>How well the tyres hold.</summary>
        public double Grip => _handling.Grip;

        /// <summary>The top speed, in m/s.</summary>
        public double MaxSpeed => _handling.MaxSpeed;

        /// <summary>At full throttle, in m/s².</summary>
        public double Acceleration => _handling.Acceleration;

        /// <summary>At full brake, in m/s².</summary>
        public double Braking => _handling.Braking;

        /// <summary>The yaw rate at full steer, in rad/s.</summary>
        public double SteerRate => _handling.SteerRate;

        /// <summary>How fast the car slows by itself.</summary>
        public double Drag => _handling.Drag;
    }
}
