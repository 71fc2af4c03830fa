#nullable enable
using System;

namespace Camber.Native
{
    /// <summary>The right to read some native memory, which its owner ends before changing it.</summary>
    internal sealed class Lease
    {
        private readonly string _expiry;

        /// <param name="expiry">The message for whoever reads too late.</param>
        public Lease(string expiry) => _expiry = expiry;

        public long Generation { get; private set; }

        public void End() => Generation++;

        public void Check(long generation)
        {
            if (generation != Generation)
                throw new InvalidOperationException(_expiry);
        }
    }

    /// <summary>One term of a lease. The default one never ends.</summary>
    internal readonly struct Term
    {
        private readonly Lease? _lease;
        private readonly long _generation;

        public Term(Lease lease)
        {
            _lease = lease;
            _generation = lease.Generation;
        }

        public void Check() => _lease?.Check(_generation);
    }
}
