using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Camber.Tests
{
    /// <summary>The code of docs/csharp.md that is not the sample's.</summary>
    internal static class ManualTests
    {
        public static void EachBlockOfTheManualIsHereOrInTheSample()
        {
            static string Squeeze(string code) => Regex.Replace(code, @"\s+", " ").Trim();
            string sources = Squeeze(
                File.ReadAllText("tools/csharp/Tests~/ManualTests.cs") +
                File.ReadAllText("tools/csharp/Samples~/Karts/KartsRace.cs"));
            MatchCollection blocks =
                Regex.Matches(File.ReadAllText("docs/csharp.md"), "```csharp\n(.*?)```", RegexOptions.Singleline);
            Assert.True(blocks.Count > 0, "the manual has code");
            foreach (string code in blocks.Select(block => Squeeze(block.Groups[1].Value)))
                Assert.True(sources.Contains(code, StringComparison.Ordinal), $"this is compiled: {code}");
        }

        public static void TheFirstLoopDrives()
        {
            using var server = new Server("highway");
            string address = server.Address;

            using var client = CamberClient.Connect(new ClientOptions { Address = address, Name = "Ada" });
            while (client.Poll())
            {
                client.Drive(new DriverInput(throttle: 1, brake: 0, steer: 0));
                if (client.Present() is WorldView view && view.Car is WorldEntity car && car.Speed > 15)
                    break;
                client.Wait(TimeSpan.FromSeconds(1.0 / 60)); // a game draws its frame here instead
            }

            Assert.Equal(null, client.Failure);
            Assert.True(client.Present()!.Value.Car!.Value.Speed > 14, "it is up to speed");
        }

        public static void CarsAreDrawnAndButtonsAreHeard()
        {
            using var server = new Server("karts --bots 2");
            using CamberClient client = server.Join();
            WorldView view = client.Present()!.Value;
            var drawn = new HashSet<EntityId>();
            void Place(EntityId id, float x, float y, float z, float radians) => drawn.Add(id);

            Axes axes = Axes.Unity(client.Welcome!.Value.Handedness);
            foreach (WorldEntity car in view.Cars)
            {
                (float x, float y, float z) = axes.Position(car);
                Place(car.Id, x, y, z, axes.Heading(car.Yaw));
            }

            Assert.Equal(3, drawn.Count);
            WorldEntity kart = view.Car!.Value;

            double hits = kart.Vars["hits"].Number;
            bool hasShield = kart.Vars["item"].Text == "shield";

            Assert.Equal((0, false), (hits, hasShield));
            Assert.Equal((true, "none"), (kart.Vars["hits"].Exists, $"{kart.Vars["item"].Text}"));
            var started = new List<string>();
            void StartEffect(ulong id, WorldEvent happened) => started.Add($"{happened["button"].Text}");
            void StopEffect(ulong id) => started.Add("stopped");

            client.EventPredicted += news =>
            {
                if (news.IsNew)
                    StartEffect(news.Id, news.Event);
                else if (news.Fate == Fate.Cancelled)
                    StopEffect(news.Id);
            };

            Buttons item = client.Welcome!.Value.Button("item");
            client.Drive(new DriverInput(1, 0, 0, Buttons.Handbrake | item));

            client.Until(() => started.Contains("item"));
            Assert.True(started.Contains("handbrake"), "both were pressed");
        }

        public static void TheLobbyAndAReplyAreShown()
        {
            using var server = new Server("karts");
            using CamberClient client = server.Connect(
                new ClientOptions { Name = "Ada", Room = "cup", Create = Value.Map(("scene", "karts")) });
            var shown = new List<string>();
            void ShowPlayer(string name, bool ready) => shown.Add($"{name} {ready}");

            client.LobbyChanged += lobby =>
            {
                foreach (LobbyPlayer player in lobby.Players)
                    ShowPlayer(player.Name.ToString(), player.IsReady);
            };

            client.Until(() => shown.Count > 0);
            Assert.Equal("Ada False", shown[0]);

            async Task<int> CountDrivers(string room)
            {
                Value reply = await client.RequestAsync("roster", Value.Map(("room", room)));
                return reply["players"].Count;
            }

            Task<int> asked = CountDrivers("cup");
            client.Finish(asked);
            Assert.Equal(1, asked.Result);
        }
    }
}
