using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Camber.Samples;

namespace Camber.Tests
{
    internal static class SampleTests
    {
        public static void TheSampleFinishesARaceOfKarts()
        {
            using var server = new Server();
            var log = new List<string>();
            using var race = new KartsRace(server.Address, 200, log.Add);
            Frames.Repeat(() =>
            {
                race.Client.Wait(Frames.Length);
                return !race.Frame();
            });
            Assert.True(race.Finished, $"Ada finished: {string.Join("; ", log)}");
            Assert.Equal(4, log.Count(line => Regex.IsMatch(line, @"^[1-4]\. (Ada|Bot \d) ")));
            Assert.Equal(200, race.Client.Latest!.Value.Race!.Value.Distance);
            Assert.True(race.Client.Car().Standing!.Value.Distance >= 200, "the kart went the distance");
            Assert.Equal(0, race.Client.Info.Desyncs);
        }
    }
}
