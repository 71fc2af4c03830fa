#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    // Values of a game's own. Making one allocates, and it never expires.
    public readonly unsafe partial struct Value
    {
        /// <summary>JSON's null.</summary>
        public static Value Null
        {
            get
            {
                CBuffer buffer = default;
                C.camber_put_null(&buffer, null);
                return Finish(&buffer);
            }
        }

        /// <summary>True or false.</summary>
        public static implicit operator Value(bool value)
        {
            CBuffer buffer = default;
            C.camber_put_bool(&buffer, null, value ? (byte)1 : (byte)0);
            return Finish(&buffer);
        }

        /// <summary>A number.</summary>
        public static implicit operator Value(double value)
        {
            CBuffer buffer = default;
            C.camber_put_number(&buffer, null, value);
            return Finish(&buffer);
        }

        /// <summary>A text. Null gives an absent value, which a list or a map leaves out.</summary>
        public static implicit operator Value(string? value)
        {
            if (value is null)
                return default;
            CBuffer buffer = default;
            fixed (byte* text = Utf8.Encode(value))
                C.camber_put_text(&buffer, null, text);
            return Finish(&buffer);
        }

        /// <summary>A copy of some bytes.</summary>
        public static Value Bytes(byte[] bytes)
        {
            nuint size = (nuint)(bytes ?? throw new ArgumentNullException(nameof(bytes))).Length;
            CBuffer buffer = default;
            fixed (byte* start = bytes)
                C.camber_put_bytes(&buffer, null, start, size);
            return Finish(&buffer);
        }

        /// <summary>A list, such as <c>Value.List("Light", "Heavy")</c>.</summary>
        public static Value List(params Value[] items)
        {
            _ = items ?? throw new ArgumentNullException(nameof(items));
            return Gather(Array.ConvertAll(items, item => ("", item)), keyed: false);
        }

        /// <summary>A map, such as <c>Value.Map(("scene", "karts"), ("bots", 3))</c>.</summary>
        public static Value Map(params (string Key, Value Value)[] entries) =>
            Gather(entries ?? throw new ArgumentNullException(nameof(entries)), keyed: true);

        private static Value Gather((string Key, Value Value)[] entries, bool keyed)
        {
            Span<byte> room = stackalloc byte[Utf8.StackBytes];
            CBuffer buffer = default;
            try
            {
                nuint mark = keyed ? C.camber_open_map(&buffer, null) : C.camber_open_list(&buffer, null);
                foreach ((string key, Value value) in entries)
                {
                    fixed (byte* name = Utf8.Encode(key, room), kept = value._kept)
                        C.camber_put(&buffer, keyed ? name : null, value.At(kept));
                }
                C.camber_close(&buffer, mark);
                return Finish(&buffer);
            }
            finally
            {
                C.camber_buffer_free(&buffer);
            }
        }

        private static Value Finish(CBuffer* buffer)
        {
            try
            {
                if (buffer->Failed != 0)
                    throw CamberException.NoMemory();
                if (C.camber_value_check(buffer->Data, buffer->Size) == null)
                    throw new ArgumentException("Lists and maps may nest at most 32 deep.");
                return Copy(buffer->Data);
            }
            finally
            {
                C.camber_buffer_free(buffer);
            }
        }
    }
}
