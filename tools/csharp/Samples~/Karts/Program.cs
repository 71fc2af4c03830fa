#nullable enable
using System;
using System.Globalization;

namespace Camber.Samples
{
    /// <summary>Runs the race in a terminal: Karts [HOST:PORT [METRES]]</summary>
    public static class Program
    {
        public static int Main(string[] args)
        {
            string address = args.Length > 0 ? args[0] : "127.0.0.1:7400";
            double metres = args.Length > 1 ? double.Parse(args[1], CultureInfo.InvariantCulture) : 0;
            try
            {
                using var race = new KartsRace(address, metres, Console.WriteLine);
                while (race.Frame())
                    race.Client.Wait(TimeSpan.FromSeconds(1.0 / 60));
                return race.Finished ? 0 : 1;
            }
            catch (CamberException failure)
            {
                Console.Error.WriteLine(failure.Message);
                return 1;
            }
        }
    }
}
