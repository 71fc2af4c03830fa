#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Camber.Native
{
    internal enum NewsKind
    {
        Event,
        Message,
        Prediction,
    }

    /// <summary>What comes before each value in the inbox.</summary>
    internal struct News
    {
        public NewsKind Kind;
        public Fate Fate;
        public ulong Id;
    }

    /// <summary>
    /// Copies what the C library calls back with, to be taken once the library has returned. So no
    /// code of a game ever runs above a native frame.
    /// </summary>
    internal sealed unsafe class Inbox
    {
        // C holds pointers to these, so they live as long as the program does.
        private static readonly Callback s_onEvent = OnEvent;
        private static readonly Callback s_onMessage = OnMessage;
        private static readonly Callback s_onPrediction = OnPrediction;

        // A handler that drives adds news while it reads some, so there are two buffers.
        private readonly CBuffer* _arriving = (CBuffer*)Marshal.AllocHGlobal(sizeof(CBuffer));
        private CBuffer _leaving;
        private nuint _taken;

        public Inbox() => *_arriving = default;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void Callback(IntPtr context, IntPtr news);

        public void Listen(CClientOptions* options)
        {
            options->Context = _arriving;
            options->OnEvent = Marshal.GetFunctionPointerForDelegate(s_onEvent);
            options->OnMessage = Marshal.GetFunctionPointerForDelegate(s_onMessage);
            options->OnPrediction = Marshal.GetFunctionPointerForDelegate(s_onPrediction);
        }

        /// <summary>Gives the oldest news, whose value lasts until the next call.</summary>
        public bool TryTake(out News news, out byte* value)
        {
            if (_taken == _leaving.Size)
                Swap();
            news = default;
            value = null;
            if (_leaving.Size == 0)
                return false;
            News header;
            Buffer.MemoryCopy(_leaving.Data + _taken, &header, sizeof(News), sizeof(News));
            news = header;
            value = _leaving.Data + _taken + sizeof(News);
            _taken += (nuint)sizeof(News) + C.camber_value_size(value);
            return true;
        }

        public void Free()
        {
            CBuffer leaving = _leaving;
            C.camber_buffer_free(&leaving);
            C.camber_buffer_free(_arriving);
            Marshal.FreeHGlobal((IntPtr)_arriving);
        }

        private void Swap()
        {
            if (_arriving->Failed != 0)
            {
                C.camber_buffer_clear(_arriving);
                throw CamberException.NoMemory();
            }
            (_leaving, *_arriving) = (*_arriving, _leaving);
            _arriving->Size = _taken = 0;
        }

        private static void Add(IntPtr context, News news, byte* value)
        {
            C.camber_buffer_append((CBuffer*)context, &news, (nuint)sizeof(News));
            C.camber_put((CBuffer*)context, null, value);
        }

        [MonoPInvokeCallback(typeof(Callback))]
        private static void OnEvent(IntPtr context, IntPtr value) =>
            Add(context, new News { Kind = NewsKind.Event }, (byte*)value);

        [MonoPInvokeCallback(typeof(Callback))]
        private static void OnMessage(IntPtr context, IntPtr value) =>
            Add(context, new News { Kind = NewsKind.Message }, (byte*)value);

        [MonoPInvokeCallback(typeof(Callback))]
        private static void OnPrediction(IntPtr context, IntPtr prediction)
        {
            var told = (CPrediction*)prediction;
            var news = new News { Kind = NewsKind.Prediction, Fate = told->Fate, Id = told->Id };
            Add(context, news, told->Event);
        }
    }
}
