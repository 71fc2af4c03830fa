#nullable enable
using System;

namespace Camber.Samples
{
    /// <summary>One race of karts against three bots. An engine calls Frame in each frame.</summary>
    public sealed class KartsRace : IDisposable
    {
        private readonly Action<string> _log;
        private readonly double _metres;
        private EntityId _car;
        private Buttons _item;
        private int _position;

        /// <param name="address">The server's HOST:PORT.</param>
        /// <param name="metres">The length of the race, or 0 for the scene's three laps.</param>
        /// <param name="log">Takes the lines that a game would show on its screen.</param>
        public KartsRace(string address, double metres, Action<string> log)
        {
            _log = log;
            _metres = metres;
            Client = CamberClient.Connect(new ClientOptions
            {
                Address = address,
                Name = "Ada",
                ClassName = "Light",
                Create = Value.Map(("scene", "karts"), ("bots", 3)),
                ResumeWithin = TimeSpan.FromSeconds(15),
            });
            Client.Welcomed += OnWelcome;
            Client.EventPredicted += OnPrediction;
            Client.MessageReceived += OnMessage;
            Client.ResultsReceived += OnResults;
        }

        public CamberClient Client { get; }

        /// <summary>Whether the results say that the kart crossed the line.</summary>
        public bool Finished { get; private set; }

        /// <returns>False once the race has its results.</returns>
        public bool Frame()
        {
            if (!Client.Poll())
                throw Client.Failure!;
            if (Client.Latest?.Car is WorldEntity latest)
                Drive(latest);
            if (Client.Present()?.Car is WorldEntity kart)
                Draw(kart);
            return Client.Results is null;
        }

        public void Dispose() => Client.Dispose();

        // A game reads its player's controls here, in place of the built-in driver's.
        private void Drive(WorldEntity kart)
        {
            if (!Client.InputDue || Client.Autopilot() is not DriverInput pilot)
                return;
            Buttons held = pilot.Buttons;
            if (kart.Vars["item"].Text != "none")
                held |= _item;
            Client.Drive(new DriverInput(pilot.Throttle, pilot.Brake, pilot.Steer, held));
        }

        private void Draw(WorldEntity kart)
        {
            if (kart.Standing is not Standing standing || standing.Position == _position)
                return;
            _position = standing.Position;
            _log($"In place {_position} after {Math.Max(standing.Distance, 0):F0} m");
        }

        private void OnWelcome(Welcome welcome)
        {
            _car = welcome.Car.GetValueOrDefault();
            _item = welcome.Button("item");
            if (_metres > 0)
            {
                // The maker of a room may retune it.
                Client.Send(Value.Map(
                    ("type", "command"),
                    ("command", "set"),
                    ("entityId", "Circuit"),
                    ("component", "Race"),
                    ("props", Value.Map(("distance", _metres)))));
            }
            Client.Send(Value.Map(("type", "ready"), ("ready", true)));
        }

        private void OnPrediction(Prediction news)
        {
            if (!news.IsNew || news.Event.Type != "game.emit")
                return;
            Value data = news.Event["data"];
            if (news.Event["name"].Text == "item.used" && data["entityId"].Text.ToId() == _car)
                _log($"Used: {data["item"].Text}");
        }

        private void OnMessage(Value message)
        {
            if (message["type"].Text == "error")
                _log($"Refused: {message["message"].Text}");
        }

        private void OnResults(RaceResults results)
        {
            foreach (RaceResult row in results.Rows)
            {
                _log($"{row.Position}. {row.Name} {row.Ending} {row.Seconds:F2}");
                Finished |= row.Car == _car && row.Finished;
            }
        }
    }
}
