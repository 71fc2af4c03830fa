using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Camber.Tests
{
    internal static class LobbyTests
    {
        public static void ARoomGoesFromItsLobbyToResultsAndARematch()
        {
            using var server = new Server();
            Value scene = Scenes.With(
                ("Track", Scenes.Straight), ("Race", Value.Map(("distance", 5), ("countdownSeconds", 0.5))));
            using CamberClient client = server.Connect(new ClientOptions
            {
                Name = "Ada",
                Create = Value.Map(("scene", scene), ("bots", 1), ("lobbySeconds", "endless")),
            });
            var phases = new List<LobbyPhase>();
            int welcomes = 0, rows = 0;
            client.LobbyChanged += lobby => phases.Add(lobby.Phase);
            client.Welcomed += _ => welcomes++;
            client.ResultsReceived += results => rows += results.Rows.Count;

            client.Until(() => client.Lobby.HasValue);
            Assert.Equal(null, client.Lobby!.Value.StartsIn);
            Assert.True(
                client.Lobby!.Value.Players[0] is { IsHost: true, IsConnected: true, IsReady: false, IsBot: false },
                "Ada waits");
            Assert.True(client.Lobby!.Value.Players[1].IsBot, "the other is a bot");
            client.Finish(client.ReadyAsync());
            client.Until(() => client.Results.HasValue && phases.Contains(LobbyPhase.Over), new DriverInput(1, 0, 0));
            Assert.Equal("Waiting Countdown Running Over", string.Join(" ", phases.Distinct()));

            RaceResults results = client.Results!.Value;
            RaceResult own = results.Rows.Single(row => row.Name == "Ada");
            Assert.Equal((2, "complete", "finished"), (rows, $"{results.Outcome}", $"{own.Ending}"));
            Assert.Equal(client.Car().Standing!.Value.FinishSeconds, own.Seconds);
            Assert.Equal(client.Car().Standing!.Value.Position, own.Position);

            client.Resume();
            client.Until(() => welcomes == 2 && client.Info.Joined && client.Results.HasValue);
            Assert.Equal(2, rows);

            client.Finish(client.RematchAsync());
            client.Until(() => welcomes == 3 && client.Lobby is { Phase: LobbyPhase.Waiting });
            Assert.Equal(null, client.Results);
            client.Finish(client.StartAsync());
            client.Until(() => client.Lobby is { Phase: not LobbyPhase.Waiting });
            client.Until(() => rows == 4, new DriverInput(1, 0, 0));
        }

        public static void ADriverChoosesTalksAndChangesItsMind()
        {
            using var server = new Server();
            using CamberClient client = server.Join(
                new ClientOptions { Create = Value.Map(("scene", "karts"), ("minDrivers", 2)) });
            LobbyPlayer Own() => client.Lobby!.Value.Players[0];
            client.Until(() => client.Lobby.HasValue);
            client.Finish(Task.WhenAll(client.ChooseAsync("Light"), client.ReadyAsync()));
            client.Until(() => Own().ClassName == "Light" && Own().IsReady);
            client.Finish(Task.WhenAll(client.ChooseAsync(null), client.ReadyAsync(false)));
            client.Until(() => Own().ClassName.IsEmpty && !Own().IsReady);

            string? said = null;
            client.MessageReceived += message =>
                said ??= message["type"].Text == "said" ? $"{message["text"].Text}" : null;
            client.Finish(client.SayAsync("gg 🏁"));
            client.Until(() => said != null);
            Assert.Equal("gg 🏁", said);
        }

        public static void ARefusedRequestFaultsItsTask()
        {
            using var server = new Server("karts");
            using CamberClient client = server.Join();
            CamberException refusal = Assert.Throws<CamberException>(() => client.Finish(client.ChooseAsync("Tank")));
            Assert.Equal(("invalid", CamberStatus.Invalid), (refusal.Code, refusal.Status));
            Assert.Holds("Tank", refusal.Message);
            Assert.Holds("type", Assert.Throws<CamberException>(() => client.Send(Value.Map())).Message);
        }

        public static void RepliesFreeTheirPlacesAndAwaitStaysOnThePollingThread()
        {
            using var server = new Server();
            using CamberClient client = server.Join();
            async Task<int> Ping()
            {
                Assert.Equal("pong", $"{(await client.RequestAsync("ping"))["type"].Text}");
                return Environment.CurrentManagedThreadId;
            }
            for (int round = 0; round < 2; round++)
            {
                Task<int>[] pings = Enumerable.Range(0, 64).Select(_ => Ping()).ToArray();
                Assert.Equal(CamberStatus.Limit, Assert.Throws<CamberException>(() => client.Ask("ping")).Status);
                client.Finish(Task.WhenAll(pings));
                Assert.Equal(Environment.CurrentManagedThreadId, pings.Select(ping => ping.Result).Distinct().Single());
            }
        }
    }
}
