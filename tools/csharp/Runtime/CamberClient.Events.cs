#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    // What the client hears, in the order that it came.
    public sealed unsafe partial class CamberClient
    {
        private readonly Lease _heard = new Lease(
            "This value expired when its handler returned. Call Keep for a copy that lasts.");

        private readonly Lease _lobbyLease = new Lease(
            "This lobby expired with Poll, Resume, Dispose or a newer one." + Advice);

        private readonly Lease _resultsLease = new Lease(
            "These results expired with Poll, Resume, Dispose or a new run." + Advice);

        private readonly ValueStore _lobby, _results;
        private bool _delivering;

        // The server tells a run's results again after a resume.
        private (EntityId Room, double Number) _run;
        private bool _toldResults;

        /// <summary>Each event of the world, once and in order, when the server has had it.</summary>
        public event Action<WorldEvent>? EventConfirmed;

        /// <summary>Each event as early as it can be known, and then what became of it.</summary>
        public event Action<Prediction>? EventPredicted;

        /// <summary>The client has joined, resumed or entered a new run.</summary>
        public event Action<Welcome>? Welcomed;

        /// <summary>The room's players or phase have changed.</summary>
        public event Action<Lobby>? LobbyChanged;

        /// <summary>A race has its results. It is raised once for each.</summary>
        public event Action<RaceResults>? ResultsReceived;

        /// <summary>Every message but snapshots, such as "said" and "error", and those above.</summary>
        public event Action<Value>? MessageReceived;

        /// <summary>The last welcome; null before the first.</summary>
        public Welcome? Welcome
        {
            get
            {
                var message = new Value(new Term(_polled), C.camber_client_welcome(Client));
                return message.Exists ? new Welcome(message) : (Welcome?)null;
            }
        }

        /// <summary>The last lobby since the last welcome, if there is one.</summary>
        public Lobby? Lobby =>
            Stored(_lobby) is { Exists: true } message ? new Lobby(message) : (Lobby?)null;

        /// <summary>The results since the last welcome, if there are any.</summary>
        public RaceResults? Results =>
            Stored(_results) is { Exists: true } message ? new RaceResults(message) : (RaceResults?)null;

        private Value Stored(ValueStore store)
        {
            _ = Client;
            return store.Value;
        }

        // Within a handler it does nothing, since the loop that called the handler goes on.
        private void Deliver(bool replies)
        {
            if (_delivering)
                return;
            _delivering = true;
            try
            {
                do
                {
                    while (_client != null && _inbox.TryTake(out News news, out byte* value))
                    {
                        Raise(news, value);
                        _heard.End();
                    }
                }
                while (replies && SettleRequest());
            }
            finally
            {
                _heard.End();
                _delivering = false;
            }
        }

        private void Raise(News news, byte* at)
        {
            var value = new Value(new Term(_heard), at);
            if (news.Kind == NewsKind.Event)
                EventConfirmed?.Invoke(new WorldEvent(value));
            else if (news.Kind == NewsKind.Prediction)
                EventPredicted?.Invoke(new Prediction(news.Id, news.Fate, new WorldEvent(value)));
            else
                RaiseMessage(value, at);
        }

        private void RaiseMessage(Value message, byte* at)
        {
            Utf8Text type = message["type"].Text;
            if (type == "welcome")
            {
                (EntityId, double) run = (message["room"].Text.ToId(), message["runNumber"].Number);
                _toldResults &= run == _run;
                _run = run;
                _bot = default;
                _lobby.Clear();
                _results.Clear();
                Welcomed?.Invoke(new Welcome(message));
            }
            else if (type == "lobby")
            {
                _lobby.Set(at);
                LobbyChanged?.Invoke(new Lobby(message));
            }
            else if (type == "results")
            {
                _results.Set(at);
                bool isNews = !_toldResults;
                _toldResults = true;
                if (isNews)
                    ResultsReceived?.Invoke(new RaceResults(message));
            }
            if (_client != null)
                MessageReceived?.Invoke(message);
        }
    }
}
