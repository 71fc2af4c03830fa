#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>Held buttons. <see cref="Welcome.Button"/> finds a game's own.</summary>
    [Flags]
    public enum Buttons : ushort
    {
        /// <summary>No button.</summary>
        None = 0,
        /// <summary>The handbrake, which every scene has.</summary>
        Handbrake = 1,
        /// <summary>Puts the car back on the road, in every scene.</summary>
        Rescue = 2,
    }

    /// <summary>What a driver does in one tick. The default one coasts.</summary>
    public readonly struct DriverInput
    {
        /// <summary>Clamps and rounds the axes as the simulation has them. NaN counts as 0.</summary>
        public DriverInput(double throttle, double brake, double steer, Buttons buttons = default)
        {
            CInput input = C.camber_input_of(throttle, brake, steer);
            input.Buttons = buttons;
            Native = input;
        }

        internal DriverInput(CInput input) => Native = input;

        /// <summary>From -1, which reverses, to 1.</summary>
        public double Throttle => Native.Throttle / (double)sbyte.MaxValue;

        /// <summary>From 0 to 1.</summary>
        public double Brake => Native.Brake / (double)byte.MaxValue;

        /// <summary>From -1 to 1. Positive is the driver's right, in every scene.</summary>
        public double Steer => Native.Steer / (double)sbyte.MaxValue;

        /// <summary>The buttons that are held.</summary>
        public Buttons Buttons => Native.Buttons;

        internal CInput Native { get; }
    }
}
