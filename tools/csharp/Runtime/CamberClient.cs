#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>
    /// A client of a Camber server, to be polled from a game's own loop. It belongs to one thread
    /// at a time, and raises its events on that thread, within <see cref="Poll"/> and
    /// <see cref="Drive"/>. What it gives is borrowed until the next poll. It has no finalizer,
    /// which could free a view that is being read, so dispose of it.
    /// </summary>
    public sealed unsafe partial class CamberClient : IDisposable
    {
        private const string Advice = " Get a fresh one in each frame, or copy what you need.";

        private readonly Lease _polled = new Lease(
            "This view or value expired with Poll, Resume or Dispose." + Advice);

        private readonly Lease _shown = new Lease(
            "This view expired with Present, Interpolate, Poll, Resume or Dispose." + Advice);

        private readonly Lease _described = new Lease(
            "This value expired with Describe, Poll, Resume or Dispose." + Advice);

        private readonly Inbox _inbox = new Inbox();
        private readonly ValueStore _description;
        private void* _client;
        private CBot _bot;

        private CamberClient(ClientOptions options)
        {
            _description = new ValueStore(_described);
            _lobby = new ValueStore(_lobbyLease);
            _results = new ValueStore(_resultsLease);
            try
            {
                _client = options.Connect(_inbox);
            }
            catch
            {
                _inbox.Free();
                throw;
            }
        }

        /// <summary>Why <see cref="Poll"/> returned false; null while it returns true.</summary>
        public CamberException? Failure { get; private set; }

        /// <summary>How the connection fares now.</summary>
        public ClientInfo Info => new ClientInfo(C.camber_client_about(Client));

        /// <summary>Whether <see cref="Drive"/> would send an input now.</summary>
        public bool InputDue => C.camber_client_input_due(Client) != 0;

        /// <summary>The newest snapshot; null before the first.</summary>
        public WorldView? Latest => Borrow(_polled, C.camber_client_latest(Client));

        /// <summary>A tick that runs evenly, just far enough behind that snapshots come in time.</summary>
        public double RenderTick => C.camber_client_render_tick(Client);

        private void* Client =>
            _client != null ? _client : throw new ObjectDisposedException(nameof(CamberClient));

        /// <summary>
        /// Starts to connect and join, and does not wait. A server's refusal comes later, as the
        /// <see cref="Failure"/> of a poll.
        /// </summary>
        /// <exception cref="CamberException">The address is wrong, or fails at once.</exception>
        public static CamberClient Connect(ClientOptions options) =>
            new CamberClient(options ?? throw new ArgumentNullException(nameof(options)));

        /// <summary>
        /// Sends and receives what it can without waiting, and then raises events. Call it in each
        /// frame. A handler's exception comes out of it, and the next call goes on from there.
        /// </summary>
        /// <returns>False once the connection is over, or a handler has disposed of it.</returns>
        public bool Poll()
        {
            void* client = Client;
            EndLeases();
            CError error;
            if (C.camber_client_poll(client, &error) == 0)
                Failure ??= CamberException.From(&error);
            Deliver(replies: true);
            return Failure is null && _client != null;
        }

        /// <summary>Connects again, and takes the seat back. Go on polling afterwards.</summary>
        /// <exception cref="CamberException">It failed at once.</exception>
        public void Resume()
        {
            void* client = Client;
            EndLeases();
            Failure = null;
            CError error;
            if (C.camber_client_resume(client, &error) == 0)
                throw CamberException.From(&error);
        }

        /// <summary>
        /// For a program with no loop of its own: sleeps until there is something to poll for, an
        /// input is due, or the time has passed.
        /// </summary>
        public void Wait(TimeSpan atMost) => C.camber_client_wait(Client, ClientOptions.Seconds(atMost));

        /// <summary>
        /// If an input is due, sends this one, predicts with it, and raises what that predicts.
        /// Call it in each frame, whatever the frame rate.
        /// </summary>
        /// <returns>The input's tick, or 0 if none was due.</returns>
        public long Drive(DriverInput input)
        {
            ulong tick = C.camber_client_drive(Client, input.Native);
            Deliver(replies: false);
            return (long)tick;
        }

        /// <summary>For a key that changes between frames: each press reaches the world once.</summary>
        public void Hold(Buttons buttons) => C.camber_client_hold(Client, buttons);

        /// <summary>
        /// What the built-in driver would do in the next tick of the predicted world. Call it once
        /// for each tick, when an input is due. Null without a car or off the mirror stream.
        /// </summary>
        public DriverInput? Autopilot()
        {
            void* rollback = C.camber_client_rollback(Client);
            CClientView* latest = C.camber_client_latest(Client);
            if (rollback == null || latest == null || latest->Car == null || latest->Car->Seat < 0)
                return null;
            void* world = C.camber_rollback_predicted(rollback);
            fixed (CBot* bot = &_bot)
                return new DriverInput(C.camber_bot_drive(bot, world, (uint)latest->Car->Seat));
        }

        /// <summary>
        /// The world to draw now; null before the first snapshot. A driver on the mirror stream
        /// gets the predicted world with its corrections smoothed, and others the world at
        /// <see cref="RenderTick"/>. It also expires with the next call of this or of
        /// <see cref="Interpolate"/>.
        /// </summary>
        public WorldView? Present()
        {
            _shown.End();
            return Borrow(_shown, C.camber_client_present(Client));
        }

        /// <summary>
        /// The confirmed world at a recent tick, between the snapshots on either side or at the
        /// nearest. Snapshots are kept from the first call on. It expires as a presented view does.
        /// </summary>
        public WorldView? Interpolate(double tick)
        {
            _shown.End();
            return Borrow(_shown, C.camber_client_interpolate(Client, tick));
        }

        /// <summary>
        /// An entity as it stands now, shaped as in a scene: {tags, components, data}. It also
        /// expires with the next call.
        /// </summary>
        public Value Describe(WorldEntity entity) => Describe(entity.Id, entity.Source);

        /// <summary>The same for an id of the scene. It is absent if there is none.</summary>
        public Value Describe(EntityId id) => Describe(id, id);

        /// <summary>Gives up the seat, and cancels the requests that are open.</summary>
        public void Dispose()
        {
            if (_client == null)
                return;
            C.camber_client_close(_client);
            _client = null;
            _polled.End();
            _shown.End();
            _heard.End();
            _inbox.Free();
            _description.Free();
            _lobby.Free();
            _results.Free();
            CancelRequests();
        }

        private static WorldView? Borrow(Lease lease, CClientView* view) =>
            view == null ? (WorldView?)null : new WorldView(new Term(lease), view);

        private Value Describe(EntityId id, EntityId source)
        {
            fixed (CBuffer* buffer = &_description.Clear())
            {
                bool found = C.camber_client_entity(Client, (byte*)&id, (byte*)&source, buffer) != 0;
                return found ? _description.Value : default;
            }
        }

        // Some of this memory outlasts a poll. Ending it all makes a mistake throw in its first
        // frame, and not on a rare one.
        private void EndLeases()
        {
            if (_delivering)
                throw new InvalidOperationException(
                    "A handler, or code after an await of a request, may not call Poll or Resume.");
            _polled.End();
            _shown.End();
            _described.End();
            _lobbyLease.End();
            _resultsLease.End();
        }
    }
}
