using System;
using System.Collections.Generic;
using System.Linq;

namespace Camber.Tests
{
    internal static class ViewTests
    {
        private static readonly DriverInput s_forward = new DriverInput(1, 0, 0);

        public static void EachStreamShowsTheCarDriving()
        {
            using var server = new Server();
            foreach (StreamKind stream in Enum.GetValues(typeof(StreamKind)))
            {
                using CamberClient client = server.Create("highway", stream);
                Assert.Equal($"{stream}".ToLowerInvariant(), $"{client.Welcome!.Value.Raw["stream"].Text}");
                client.Until(() => client.Present()!.Value.Car!.Value.Speed > 5, s_forward);
                WorldView view = client.Latest!.Value;
                Assert.Equal(stream != StreamKind.Delta, view.Hash.HasValue);
                Assert.Equal(stream == StreamKind.Mirror, client.Autopilot().HasValue);
                Assert.True(view.Slabs.Count > 1 && view.Race is null, "it is an endless road");
                Assert.Equal(view.Slabs.Count, view.Slabs.Select(slab => slab.Id).Distinct().Count());
                Assert.Equal(CarKind.Driver, view.FindCar(new EntityId("Car"))!.Value.Kind);
                Assert.Throws<ArgumentOutOfRangeException>(() => view.Cars[view.Cars.Count]);
                Assert.True(
                    client.Info is { Inputs: > 0, Snapshots: > 0, BytesUp: > 0, Desyncs: 0 }, "the totals count");
            }
        }

        public static void AViewHasTheScenesFixtures()
        {
            using var server = new Server();
            using CamberClient client = server.Create("skidpad", StreamKind.Plain);
            WorldView view = client.Latest!.Value;
            WorldEntity slick = view.Patches.Single(patch => patch.Id == "Slick");
            Assert.Equal(
                ("oil", 60.0, true, 12.0), ($"{slick.Surface}", slick.Z, slick.Patch.IsDisc, slick.Patch.Radius));
            WorldEntity trap = view.Patches.Single(patch => patch.Id == "Trap");
            Assert.Equal((60.0, 20.0, 30.0), (trap.X, trap.Patch.HalfWidth, trap.Patch.HalfDepth));
            Assert.Equal(4, view.Triggers.Single(trigger => trigger.Id == "Boost").Trigger.HalfDepth);
            Assert.Equal("#14121a", $"{client.Describe(slick)["components"]["MeshPrimitive"]["color"].Text}");
            Assert.Equal(ValueKind.Absent, client.Describe(new EntityId("Nobody")).Kind);
        }

        public static void AKartHasItsClassEffectsVarsAndStanding()
        {
            using var server = new Server();
            using CamberClient client = server.Join(
                new ClientOptions { Create = Value.Map(("scene", "karts")), ClassName = "Heavy" });
            foreach (string name in new[] { "shield", "mercy" })
            {
                Value effect = Value.Map(
                    ("command", "car.effect"), ("entityId", "Kart"), ("name", name), ("seconds", 600));
                client.Ask("command", effect);
            }
            client.Until(() => client.Car().HasEffect("mercy"));
            WorldEntity kart = client.Car();
            Assert.True(
                kart.HasEffect("shield") && !kart.HasEffect("shiel") && !kart.HasEffect(""), "effects are whole words");
            Assert.Equal(
                ("Heavy", 27.0, 1.6), ($"{kart.Source}", kart.Handling!.Value.MaxSpeed,
                kart.Handling!.Value.SteerRate));
            Assert.Equal("{\"item\":\"none\",\"drift\":0,\"hits\":0}", $"{kart.Vars}");
            Assert.True(kart.Standing is { Position: 1, Laps: 0, Finished: false, Score: null }, "it is on the grid");
            Assert.Equal(3, client.Latest!.Value.Race!.Value.Laps);
        }

        public static void ThePredictedCarAnswersBeforeAnyPoll()
        {
            using var server = new Server();
            using CamberClient client = server.Join();
            client.Until(() => client.Info.Inputs > 0 && client.Present().HasValue);
            for (int tick = 0; tick < 3; tick++)
                client.DriveOneTick(s_forward);
            WorldView shown = client.Present()!.Value;
            Assert.True(shown.Tick > client.Latest!.Value.Tick, "the prediction is ahead");
            Assert.True(shown.Car!.Value.Speed > 0, "the predicted car moves");
            Assert.Equal(0, client.Car().Speed);
        }

        public static void ACorrectionFadesIn()
        {
            using var server = new Server();
            using CamberClient client = server.Create("skidpad");
            client.Until(() => client.Info.Inputs > 0 && client.Present().HasValue);

            // No prediction foresees a command. A stall may hide one fade, so it moves the car until one shows.
            double x = 0, shown = 0;
            Frames.Repeat(() =>
            {
                x = 4 - x;
                Value move = Value.Map(("command", "entity.move"), ("entityId", "Car"), ("x", x));
                client.RequestAsync("command", move);
                client.Until(() => client.Car().X == x);
                shown = client.Present()!.Value.Car!.Value.X;
                client.Until(() => client.Present()!.Value.Car!.Value.X == x);
                return Math.Abs(shown - x) > 1;
            });
            Assert.Near(4, client.Info.OwnCorrections.WorstMetres, 1e-9);
        }

        public static void InterpolationLiesBetweenTwoSnapshots()
        {
            using var server = new Server();
            using CamberClient client = server.Create("skidpad", StreamKind.Plain);
            client.Until(() => client.Interpolate(client.RenderTick)!.Value.Car!.Value.Speed > 1, s_forward);
            (double Tick, double Z) before, after = (client.Latest!.Value.Tick, client.Car().Z);
            long snapshots;
            do
            {
                (before, snapshots) = (after, client.Info.Snapshots);
                client.Until(() => client.Info.Snapshots > snapshots, s_forward);
                after = (client.Latest!.Value.Tick, client.Car().Z);
            }
            while (client.Info.Snapshots != snapshots + 1);
            WorldView between = client.Interpolate((before.Tick + after.Tick) / 2)!.Value;
            Assert.True(after.Z > before.Z, "the car has moved");
            Assert.Near((before.Z + after.Z) / 2, between.Car!.Value.Z, 1e-9);
        }

        public static void APressIsPredictedWithinDriveAndThenSettled()
        {
            using var server = new Server();
            using CamberClient client = server.Create("karts");
            var fates = new List<(ulong Id, Fate Fate)>();
            client.EventPredicted += news =>
            {
                if (news.Event.Type == "button.pressed" && news.Event["button"].Text == "item")
                    fates.Add((news.Id, news.Fate));
            };
            client.Until(() => client.Info.Inputs > 0);

            // A late input's press is cancelled, so it presses until one is on time.
            Frames.Repeat(() =>
            {
                fates.Clear();
                client.DriveOneTick(default);
                client.DriveOneTick(new DriverInput(0, 0, 0, client.Welcome!.Value.Button("item")));
                Assert.Equal(Fate.Predicted, fates.Single().Fate);
                client.Until(() => fates.Count(each => each.Id == fates[0].Id) == 2);
                return fates.Contains((fates[0].Id, Fate.Confirmed));
            });
        }

        public static void APressBetweenFramesReachesTheWorld()
        {
            using var server = new Server();
            using CamberClient client = server.Create("karts", StreamKind.Delta);
            var heard = new List<string>();
            client.EventPredicted += news => heard.Add($"{news.Fate} {news.Event["button"].Text}");
            client.EventConfirmed += happened => heard.Add($"{happened.Type} {happened["button"].Text}");
            client.Hold(client.Welcome!.Value.Button("item"));
            client.Hold(Buttons.None);
            client.Until(() => heard.Contains("button.released item"));
            Assert.Equal(1, heard.Count(each => each == "button.pressed item"));
            Assert.Equal(2, heard.Count(each => each == "Unpredicted item"));
            Assert.Holds("item", Assert.Throws<CamberException>(() => client.Welcome!.Value.Button("itme")).Message);
        }
    }
}
