using System;

namespace Camber.Tests
{
    /// <summary>
    /// In both engines a model's right is its own +X, and a quaternion q takes v to q v q*. Its
    /// nose is +Z in Unity, and -Z in Godot.
    /// </summary>
    internal static class AxesTests
    {
        public static void ACarThatSteersRightMovesNoseFirstToItsRightInBothEngines()
        {
            using var server = new Server();
            (string, Value) track = ("Track", Scenes.Straight);
            (string, Value) Rules(string? hand) => ("Rules", Value.Map(("handedness", hand)));
            foreach ((Value scene, Handedness hand) in new[]
            {
                (Scenes.With(), Handedness.Left),
                (Scenes.With(Rules("right")), Handedness.Right),
                (Scenes.With(track, Rules(null)), Handedness.Right),
                (Scenes.With(track, Rules("left")), Handedness.Left),
            })
            {
                using CamberClient client = server.Create(scene);
                Assert.Equal(hand, client.Welcome!.Value.Handedness);
                (double X, double Z, double Yaw) start = (client.Car().X, client.Car().Z, client.Car().Yaw);
                client.Until(() => Math.Abs(client.Car().Yaw - start.Yaw) > 0.5, new DriverInput(1, 0, 0.6));
                WorldEntity car = client.Car();
                Assert.Equal(hand == Handedness.Left, car.Yaw > start.Yaw);
                foreach ((Axes axes, int nose) in new[] { (Axes.Unity(hand), 1), (Axes.Godot(hand), -1) })
                {
                    (double, double, double) right = Turn(axes.Rotation(start.Yaw), 1, 0);
                    (double, double, double) ahead = Turn(axes.Rotation(car.Yaw), 0, nose);
                    double moved = Dot(axes.Position(car), right) - Dot(axes.Vector(start.X, 0, start.Z), right);
                    Assert.True(moved > 0.1, "it has moved to its right");
                    Assert.True(Dot(ahead, right) > 0.4, "it has turned to its right");
                    Assert.True(
                        Dot(axes.Vector(car.VelocityX, 0, car.VelocityZ), ahead) > 0.9 * car.Speed,
                        "it goes nose first");
                }
            }
        }

        public static void TheNosePointsWhereTheSceneSaysAtEveryYaw()
        {
            foreach (Handedness hand in new[] { Handedness.Left, Handedness.Right })
            {
                foreach ((Axes axes, int nose) in new[] { (Axes.Unity(hand), 1), (Axes.Godot(hand), -1) })
                {
                    for (double yaw = -20; yaw < 20; yaw += 0.37)
                    {
                        (double, double, double) ahead = Turn(axes.Rotation(yaw), 0, nose);
                        Assert.Near(1, Dot(axes.Vector(Math.Sin(yaw), 0, Math.Cos(yaw)), ahead), 1e-6);
                    }
                }
            }
        }

        public static void TheManualsTableHolds()
        {
            foreach ((Axes axes, float x, double heading) in new[]
            {
                (Axes.Unity(Handedness.Left), 1, 0.5),
                (Axes.Unity(Handedness.Right), -1, -0.5),
                (Axes.Godot(Handedness.Left), -1, Math.PI - 0.5),
                (Axes.Godot(Handedness.Right), 1, 0.5 - Math.PI),
            })
            {
                Assert.Equal((x, 2f, 3f), axes.Vector(1, 2, 3));
                Assert.Near(heading, axes.Heading(0.5), 1e-6);
            }
        }

        // q (x, 0, z) q*, by the columns of the quaternion's matrix.
        private static (double, double, double) Turn(
            (double X, double Y, double Z, double W) q, double x, double z) => (
            (x * (1 - (2 * ((q.Y * q.Y) + (q.Z * q.Z))))) + (z * 2 * ((q.X * q.Z) + (q.W * q.Y))),
            (x * 2 * ((q.X * q.Y) + (q.W * q.Z))) + (z * 2 * ((q.Y * q.Z) - (q.W * q.X))),
            (x * 2 * ((q.X * q.Z) - (q.W * q.Y))) + (z * (1 - (2 * ((q.X * q.X) + (q.Y * q.Y))))));

        private static double Dot((double X, double Y, double Z) a, (double X, double Y, double Z) b) =>
            (a.X * b.X) + (a.Y * b.Y) + (a.Z * b.Z);
    }
}
