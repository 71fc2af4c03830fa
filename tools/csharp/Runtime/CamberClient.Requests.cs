#nullable enable
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Camber.Native;

namespace Camber
{
    // What the client asks of the server.
    public sealed unsafe partial class CamberClient
    {
        private readonly List<(uint Number, TaskCompletionSource<Value> Reply)> _requests =
            new List<(uint, TaskCompletionSource<Value>)>();

        /// <summary>
        /// Sends a request of the protocol. Its task ends within a later <see cref="Poll"/>, so
        /// never block on it. The reply never expires. A refusal or a lost connection faults the
        /// task with a <see cref="CamberException"/>.
        /// </summary>
        /// <param name="type">Such as "leaderboard".</param>
        /// <param name="keys">A map of its other keys, if it has any.</param>
        public Task<Value> RequestAsync(string type, Value keys = default)
        {
            CError error;
            uint number;
            fixed (byte* name = Utf8.Encode(type, default), kept = keys.Kept)
                number = C.camber_client_request(Client, name, keys.At(kept), &error);
            if (number == 0)
                return Task.FromException<Value>(CamberException.OfRequest(&error));

            // Continuations run in place, so that code after an await stays on the polling thread.
            var reply = new TaskCompletionSource<Value>();
            _requests.Add((number, reply));
            return reply.Task;
        }

        /// <summary>Sends a map with a "type". Any reply goes to <see cref="MessageReceived"/>.</summary>
        /// <exception cref="CamberException">It has no type, or the connection is down.</exception>
        public void Send(Value request)
        {
            CError error;
            fixed (byte* kept = request.Kept)
            {
                if (C.camber_client_send(Client, request.At(kept), &error) == 0)
                    throw CamberException.From(&error);
            }
        }

        /// <summary>Says whether the driver is ready to race.</summary>
        public Task ReadyAsync(bool ready = true) => RequestAsync("ready", Value.Map(("ready", ready)));

        /// <summary>Asks for another race, once this one is over.</summary>
        public Task RematchAsync() => RequestAsync("rematch");

        /// <summary>Starts the race, as the room's host.</summary>
        public Task StartAsync() => RequestAsync("start");

        /// <summary>Picks a class of car, or with null the plain one.</summary>
        public Task ChooseAsync(string? className) =>
            RequestAsync("choose", Value.Map(("class", className)));

        /// <summary>Says something to the room, which gets it as the message "said".</summary>
        public Task SayAsync(string text) => RequestAsync("say", Value.Map(("text", text)));

        // Ends at most one task, whose continuation may open requests or dispose of the client.
        private bool SettleRequest()
        {
            for (int i = 0; i < _requests.Count; i++)
            {
                (uint number, TaskCompletionSource<Value> task) = _requests[i];
                Value reply = Value.Copy(C.camber_client_reply(Client, number));
                if (!reply.Exists)
                    continue;
                _requests.RemoveAt(i);
                if (reply["type"].Text == "error")
                    task.SetException(CamberException.From(reply));
                else
                    task.SetResult(reply);
                return true;
            }
            return false;
        }

        private void CancelRequests()
        {
            (uint, TaskCompletionSource<Value> Reply)[] open = _requests.ToArray();
            _requests.Clear();
            Array.ForEach(open, request => request.Reply.SetCanceled());
        }
    }
}
