#nullable enable

namespace Camber.Native
{
    /// <summary>Native memory for one value at a time, which is used again for the next.</summary>
    internal sealed unsafe class ValueStore
    {
        private readonly Lease _lease;
        private CBuffer _buffer;

        public ValueStore(Lease lease) => _lease = lease;

        public Value Value =>
            _buffer.Size == 0 || _buffer.Failed != 0 ? default : new Value(new Term(_lease), _buffer.Data);

        /// <summary>Ends the lease. The caller writes through the result.</summary>
        public ref CBuffer Clear()
        {
            _lease.End();
            _buffer.Size = 0;
            _buffer.Failed = 0;
            return ref _buffer;
        }

        public void Set(byte* value)
        {
            fixed (CBuffer* buffer = &Clear())
                C.camber_put(buffer, null, value);
            if (_buffer.Failed != 0)
                throw CamberException.NoMemory();
        }

        public void Free()
        {
            fixed (CBuffer* buffer = &Clear())
                C.camber_buffer_free(buffer);
        }
    }
}
