using System;
using System.Diagnostics;
using System.Threading.Tasks;

namespace Camber.Tests
{
    /// <summary>A game's loop, for tests.</summary>
    internal static class Frames
    {
        public static readonly TimeSpan Length = TimeSpan.FromSeconds(1.0 / 60);

        // It only ends a test that would hang.
        private static readonly TimeSpan s_patience = TimeSpan.FromSeconds(90);

        public static void Repeat(Func<bool> isDone)
        {
            var clock = Stopwatch.StartNew();
            while (!isDone())
                Assert.True(clock.Elapsed < s_patience, "what the test waits for happens");
        }

        /// <summary>Polls and drives until something holds.</summary>
        public static void Until(this CamberClient client, Func<bool> holds, DriverInput input = default) =>
            Repeat(() =>
            {
                client.Wait(Length);
                if (!client.Poll())
                    throw client.Failure!;
                client.Drive(input);
                return holds();
            });

        /// <summary>Does so without a poll, so the client must know the server's clock.</summary>
        public static void DriveOneTick(this CamberClient client, DriverInput input) =>
            Repeat(() => client.Drive(input) > 0);

        public static CamberException UntilItFails(this CamberClient client) =>
            Assert.Throws<CamberException>(() => client.Until(() => false));

        public static void Finish(this CamberClient client, Task task)
        {
            client.Until(() => task.IsCompleted);
            task.GetAwaiter().GetResult();
        }

        public static Value Ask(this CamberClient client, string type, Value keys = default)
        {
            Task<Value> task = client.RequestAsync(type, keys);
            client.Finish(task);
            return task.Result;
        }

        public static WorldEntity Car(this CamberClient client) => client.Latest!.Value.Car!.Value;
    }
}
