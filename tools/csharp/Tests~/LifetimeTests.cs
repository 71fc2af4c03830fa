using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Camber.Tests
{
    internal static class LifetimeTests
    {
        public static void AllThatIsBorrowedExpiresWithAPollAResumeOrDispose()
        {
            using var server = new Server();
            Action<CamberClient>[] ends = { c => c.Poll(), c => c.Resume(), c => c.Dispose() };
            foreach (Action<CamberClient> end in ends)
            {
                using CamberClient client = server.Create("karts");
                client.Until(() => client.Lobby.HasValue && client.Info.Inputs > 0);
                Func<object?>[] reads = Borrow(client);
                client.DriveOneTick(default);
                foreach (Func<object?> read in reads)
                    Assert.True(read() != null, "driving leaves it readable");
                end(client);
                Array.ForEach(reads, Assert.Expired);
            }
        }

        public static void ASharedBufferExpiresWithItsNextUse()
        {
            using var server = new Server();
            using CamberClient client = server.Join();
            WorldView latest = client.Latest!.Value, first = client.Present()!.Value;
            WorldView second = client.Interpolate(0)!.Value;
            Assert.Expired(() => first.Tick);
            client.Present();
            Assert.Expired(() => second.Tick);
            Value described = client.Describe(latest.Car!.Value);
            client.Describe(new EntityId("Slick"));
            Assert.Expired(() => described.Kind);
        }

        public static void AHandlersValueExpiresAsItReturnsUnlessItIsKept()
        {
            using var server = new Server();
            Value borrowed = default, kept = default;
            using (CamberClient client = server.Connect())
            {
                client.Welcomed += welcome => (borrowed, kept) = (welcome.Raw, welcome.Raw.Keep());
                client.Until(() => kept.Exists);
                Assert.Expired(() => borrowed.Kind);
            }
            Assert.Equal("main", kept["room"].Text.ToString());
        }

        public static void ADisposedClientThrowsAndCancelsItsRequests()
        {
            using var server = new Server();
            CamberClient client = server.Join();
            Task open = client.RequestAsync("ping");
            client.Dispose();
            client.Dispose();
            Assert.True(open.IsCanceled, "the request is cancelled");
            Action[] uses =
            {
                () => client.Poll(), client.Resume, () => client.Wait(default), () => client.Drive(default),
                () => client.Hold(default), () => client.Autopilot(), () => client.Present(),
                () => client.Interpolate(0), () => client.Describe(new EntityId("Car")),
                () => client.Send(default), () => client.RematchAsync(), () => _ = client.Latest,
                () => _ = client.Info, () => _ = client.InputDue, () => _ = client.RenderTick,
                () => _ = client.Welcome, () => _ = client.Lobby, () => _ = client.Results,
            };
            foreach (Action use in uses)
                Assert.Throws<ObjectDisposedException>(use);
        }

        public static void DefaultStructsThrowOrAreEmpty()
        {
            Assert.Throws<InvalidOperationException>(() => default(WorldView).Tick);
            Assert.Throws<InvalidOperationException>(() => default(WorldEntity).X);
            Assert.Equal(0, default(WorldList<WorldEntity>).ToArray().Length + default(Lobby).Players.ToArray().Length);
        }

        public static void AHandlersExceptionComesOutOfThePollAndLosesNothing()
        {
            using var server = new Server();
            using CamberClient client = server.Join();
            var heard = new List<double>();
            client.MessageReceived += message =>
            {
                heard.Add(message["id"].Number);
                throw new FormatException();
            };
            for (int id = 1; id <= 3; id++)
                client.Send(Value.Map(("type", "ping"), ("id", id)));
            while (!heard.Contains(3))
                Assert.Throws<FormatException>(() => client.Until(() => false));
            Assert.Equal("1 2 3", string.Join(" ", heard.Where(id => id > 0)));
        }

        public static void AHandlerMayDisposeButNotPoll()
        {
            using var server = new Server();
            CamberClient client = server.Connect();
            client.Welcomed += welcome =>
            {
                Assert.Throws<InvalidOperationException>(() => client.Poll());
                Assert.Throws<InvalidOperationException>(client.Resume);
                client.Dispose();
                Assert.Expired(() => welcome.Room);
            };
            Frames.Repeat(() =>
            {
                client.Wait(Frames.Length);
                return !client.Poll();
            });
            Assert.Equal(null, client.Failure);
        }

        public static void AHandlerMayDriveWhileItReadsItsEvent()
        {
            using var server = new Server();
            using CamberClient client = server.Join();
            client.Until(() => client.Info.Inputs > 0);
            var order = new List<string>();
            client.EventPredicted += news => order.Add($"{news.Fate} {news.Event.Type}");
            client.MessageReceived += message =>
            {
                if (message["type"].Text != "pong")
                    return;
                client.DriveOneTick(new DriverInput(0, 0, 0, Buttons.Handbrake));
                order.Add($"{message["type"].Text}");
            };
            client.Send(Value.Map(("type", "ping")));
            client.Until(() => order.Any(each => each.EndsWith("button.pressed", StringComparison.Ordinal)));
            Assert.Equal("pong", order[0]);
        }

        private static Func<object?>[] Borrow(CamberClient client)
        {
            WorldView latest = client.Latest!.Value, shown = client.Present()!.Value;
            WorldEntity car = shown.Car!.Value;
            WorldList<WorldEntity> cars = latest.Cars;
            Value vars = car.Vars, described = client.Describe(car);
            Value.Enumerator walk = vars.GetEnumerator();
            Utf8Text item = vars["item"].Text;
            Welcome welcome = client.Welcome!.Value;
            LobbyPlayer player = client.Lobby!.Value.Players[0];
            return new Func<object?>[]
            {
                () => latest.Tick, () => shown.Race, () => car.X, () => cars[0], () => vars["drift"],
                () => vars.Keep(), () => Value.List(vars), () => walk.MoveNext(), () => item == "none",
                () => item.ToString(), () => described.Count, () => welcome.Button("item"), () => player.Car,
            };
        }

        public static void AHandlersValueHasExpiredInTheNextHandler()
        {
            using var server = new Server("karts");
            using CamberClient client = server.Connect();
            Value? last = null;
            int pongs = 0;
            client.MessageReceived += message =>
            {
                if (last is Value before)
                    Assert.Expired(() => before.Kind);
                last = message;
                pongs += message["id"].Number == 1 ? 1 : 0;
            };
            client.Until(() => client.Info.Joined);
            for (int i = 0; i < 20; i++)
                client.Send(Value.Map(("type", "ping"), ("id", 1)));
            client.Until(() => pongs == 20);
        }
    }
}
