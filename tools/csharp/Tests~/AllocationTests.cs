using System;
using System.Collections.Generic;

namespace Camber.Tests
{
    /// <summary>Run these alone: another thread's collection can move this thread's count.</summary>
    internal static class AllocationTests
    {
        private const int MeasuredFrames = 400;

        public static void TheCountSeesOneSmallObject()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Assert.True(GC.GetAllocatedBytesForCurrentThread() > before, "it is counted");
        }

        public static void FramesOfARaceAllocateNothing()
        {
            using var server = new Server();
            using CamberClient client = server.Join(
                new ClientOptions { Create = Value.Map(("scene", "karts"), ("bots", 3)) });
            var game = new Game(client);
            client.Finish(client.ReadyAsync());

            // The runtime allocates as it first compiles each path, so the countdown takes them all.
            Frames.Repeat(
                () => game.Frame() is { Phase: RacePhase.Running } && game.Messages > 0 && game.Confirmed > 0);
            game.Messages = game.Confirmed = game.Predicted = game.Vars = 0;
            int frames = 0;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (; frames < MeasuredFrames || (game.Confirmed < 10 && frames < 10 * MeasuredFrames); frames++)
                game.Frame();
            long bytes = GC.GetAllocatedBytesForCurrentThread() - before;

            Console.WriteLine(
                $"{bytes} bytes in {frames} frames, with {game.Confirmed} events, {game.Predicted} predictions, " +
                $"{game.Messages} messages and {game.Vars} variables");
            Assert.Equal(0, bytes);
            Assert.True(
                game is { Confirmed: >= 10, Predicted: >= 10, Messages: > 0, Vars: >= 12 * MeasuredFrames },
                "the frames were busy");
        }

        /// <summary>Reads all that a game might in a frame.</summary>
        private sealed class Game
        {
            private readonly CamberClient _client;
            private readonly Dictionary<EntityId, float> _drawn = new Dictionary<EntityId, float>(256);
            private readonly Value _ping = Value.Map(("type", "ping"));
            private double _sum;
            private int _frame;

            public Game(CamberClient client)
            {
                _client = client;
                client.EventConfirmed += happened => Confirmed += Read(happened);
                client.EventPredicted += news => Predicted += Read(news.Event);
                client.MessageReceived += message => Messages += message["type"].Text == "pong" ? 1 : 0;
            }

            public int Confirmed { get; set; }
            public int Predicted { get; set; }
            public int Messages { get; set; }
            public int Vars { get; set; }

            public Race? Frame()
            {
                _client.Wait(Frames.Length);
                Assert.True(_client.Poll(), "the connection lives");
                Welcome welcome = _client.Welcome!.Value;
                Buttons held = ++_frame % 20 < 10 ? welcome.Button("item") : Buttons.None;
                DriverInput pilot = _client.Autopilot()!.Value;
                _client.Hold(held);
                _client.Drive(new DriverInput(pilot.Throttle, pilot.Brake, pilot.Steer, held));
                if (_frame % 30 == 0)
                    _client.Send(_ping);
                foreach (LobbyPlayer player in _client.Lobby!.Value.Players)
                    _sum += player.Name == "Bot 1" && player.Car != "Kart" ? (int)_client.Lobby!.Value.Phase : 0;
                _sum += _client.Info.RoundTripSeconds + (_client.Results.HasValue ? 1 : 0);
                var axes = Axes.Unity(welcome.Handedness);
                Draw(_client.Latest!.Value, axes);
                Draw(_client.Interpolate(_client.RenderTick)!.Value, axes);
                Draw(_client.Present()!.Value, axes);
                return _client.Latest!.Value.Race;
            }

            private int Read(WorldEvent happened)
            {
                _sum += happened.Tick + (_drawn.ContainsKey(happened["entityId"].Text.ToId()) ? 1 : 0);
                return happened.Type.IsEmpty ? 0 : 1;
            }

            private void Draw(WorldView view, Axes axes)
            {
                foreach (WorldEntity car in view.Cars)
                {
                    _drawn[car.Id] = axes.Position(car).X + axes.Rotation(car.Yaw).W;
                    _sum += car.Standing!.Value.Position + car.Handling!.Value.Grip + (car.HasEffect("boost") ? 1 : 0);
                    _sum += _client.Describe(car)["components"].Count + (car.Vars["item"].Text == "none" ? 1 : 0);
                    foreach ((Utf8Text key, Value value) in car.Vars.Entries)
                        Vars += key.IsEmpty || !value.Exists ? 0 : 1;
                }
                foreach (WorldEntity box in view.Triggers)
                    _drawn[box.Id] = (float)box.Trigger.Radius;
                foreach (WorldEntity shot in view.Props)
                    _drawn[shot.Id] = axes.Position(shot).X;
            }
        }
    }
}
