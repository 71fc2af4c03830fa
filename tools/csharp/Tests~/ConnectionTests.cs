using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Camber.Tests
{
    internal static class ConnectionTests
    {
        public static void AWrongAddressThrowsAtOnce()
        {
            CamberException failure = Assert.Throws<CamberException>(
                () => CamberClient.Connect(new ClientOptions { Address = "127.0.0.1:port" }));
            Assert.Equal(CamberStatus.Invalid, failure.Status);
            Assert.Holds("127.0.0.1:port", failure.Message);
        }

        public static void ARefusedJoinIsTheFailureOfAPoll()
        {
            using var server = new Server("skidpad --seats 1");
            using CamberClient lost = server.Connect(new ClientOptions { Room = "nowhere" });
            Assert.Equal((null, null, null), (lost.Latest, lost.Present(), lost.Welcome));
            Assert.Holds("not_found", lost.UntilItFails().Message);
            Assert.Equal(CamberStatus.Invalid, lost.Failure!.Status);
            Assert.Throws<CamberException>(() => lost.Send(Value.Map(("type", "ping"))));
            Assert.True(lost.RematchAsync().IsFaulted, "a request fails at once");

            using CamberClient first = server.Join(), second = server.Connect();
            Assert.Equal(CamberStatus.Limit, second.UntilItFails().Status);
        }

        public static void ALostServerFailsTheClientAndItsRequests()
        {
            using var server = new Server();
            using CamberClient client = server.Join();
            server.Kill();
            Task open = client.RequestAsync("ping");
            Assert.Equal(CamberStatus.Environment, client.UntilItFails().Status);
            Assert.Equal("lost", Assert.Throws<CamberException>(open.GetAwaiter().GetResult).Code);
            Assert.Equal("lost", Assert.Throws<CamberException>(client.SayAsync("hi").GetAwaiter().GetResult).Code);
        }

        public static void AClientThatMayResumeGoesOnPollingWithoutItsServer()
        {
            using var server = new Server();
            using CamberClient client = server.Join(new ClientOptions { ResumeWithin = System.Threading.Timeout.InfiniteTimeSpan });
            server.Kill();
            client.Until(() => !client.Info.Joined);
            Assert.Equal(null, client.Failure);
        }

        public static void ASeatIsTakenBack()
        {
            using var server = new Server("skidpad --seats 2");
            using CamberClient other = server.Join(), first = server.Join();
            EntityId car = first.Car().Id;
            int welcomes = 0;
            first.Welcomed += _ => welcomes++;
            first.Resume();
            first.Until(() => welcomes == 1 && first.Info.Joined);
            Assert.Equal(car, first.Car().Id);

            using CamberClient second = server.Join(new ClientOptions { Resume = $"{first.Welcome!.Value.Resume}" });
            Assert.Equal(car, second.Car().Id);
            Assert.Holds("replaced", first.UntilItFails().Message);
        }

        public static void DatagramsAreUsedUnlessTheyAreDeclined()
        {
            using var server = new Server("skidpad --seats 2");
            using CamberClient quick = server.Join();
            quick.Until(() => quick.Info.Udp);
            Assert.True(quick.Welcome!.Value.Raw["udp"].Exists, "the server offers datagrams");
            using CamberClient plain = server.Join(new ClientOptions { NoUdp = true });
            Assert.True(!plain.Welcome!.Value.Raw["udp"].Exists && !plain.Info.Udp, "none were asked for");
        }

        public static void TlsTrustsTheCaFileAndNoStranger()
        {
            using var server = new Server();
            using var folder = new Folder();
            string helpers = Path.GetFullPath("tests/e2e");
            string certify = $"import sys; sys.path.append('{helpers}'); " +
                "import tls_proxy; tls_proxy.certify('IP:127.0.0.1', 'server')";
            Child.Run("/usr/bin/python3", $"-c \"{certify}\"", folder.Name);
            using var proxy = new Child(
                "/usr/bin/python3", $"\"{helpers}/tls_proxy.py\" {server.Address.Split(':')[1]}", folder.Name);
            var options = new ClientOptions { Address = $"tls://127.0.0.1:{proxy.Output.ReadLine()}" };

            using CamberClient wary = CamberClient.Connect(options);
            Assert.Holds("self-signed", wary.UntilItFails().Message);
            options.CaFile = folder["server.pem"];
            using CamberClient trusting = CamberClient.Connect(options);
            trusting.Until(() => trusting.Info.Joined);
            Assert.True(trusting.Car().Id == "Car", "it has the car");
        }

        public static void ABackendOpensAQueueThatATicketJoins()
        {
            using var folder = new Folder();
            File.WriteAllText(folder["secret"], $"{Guid.NewGuid()}{Guid.NewGuid()}");
            string secret = $"--secret-file \"{folder["secret"]}\"";
            string Token(string claims) => Child.Run(Server.Program, $"token {secret} {claims}");
            using var server = new Server($"skidpad {secret}");

            using CamberClient backend = server.Join(
                new ClientOptions { NoRoom = true, Token = Token("--sub backend --room * --role director --create") });
            Value queues = backend.Ask(
                "queue.set", Value.Map(("match", "quick"), ("create", Value.Map(("scene", "karts")))));
            Assert.Equal("quick", $"{queues["queues"][0]["match"].Text}");

            using CamberClient stranger = server.Connect(new ClientOptions { Match = "quick" });
            Assert.Holds("unauthorized", stranger.UntilItFails().Message);
            using CamberClient player = server.Join(
                new ClientOptions { Match = "quick", ClassName = "Heavy", Token = Token("--sub u-17 --match quick") });
            Assert.Holds("quick-", $"{player.Welcome!.Value.Room}");
            Assert.Equal("u-17", $"{player.Welcome!.Value.Players[0].Account}");
            Assert.Equal("Heavy", $"{player.Car().ClassName}");
        }

        public static void TheKeysOfAJoinReachTheServer()
        {
            using var server = new Server("karts");
            using CamberClient client = server.Join(new ClientOptions
            {
                Name = "Zoë",
                Rate = 10,
                Classes = Value.List("Light"),
                Data = Value.Map(("skin", 4)),
                OtherKeys = Value.Map(("vars", Value.Map(("hits", 7)))),
            });
            Welcome welcome = client.Welcome!.Value;
            Assert.Equal(("Zoë", 4.0), ($"{welcome.Players.Single().Name}", welcome.Players[0].Data["skin"].Number));
            Assert.Equal(
                (10.0, 60, "[\"Light\"]"), (welcome.Raw["rate"].Number, welcome.TickRate, $"{welcome.Classes}"));
            client.Until(() => client.Car().Vars["hits"].Number == 7);

            using CamberClient watcher = server.Join(new ClientOptions { Role = ClientRole.Spectator });
            Assert.Equal((null, null), (watcher.Welcome!.Value.Car, watcher.Autopilot()));
            Assert.True(watcher.Present() is { Car: null, Cars: { Count: 1 } }, "it sees the other's car");
        }
    }
}
