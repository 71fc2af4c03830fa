#nullable enable
using System;
using System.Text;

namespace Camber.Native
{
    /// <summary>Converts between strings and C's texts.</summary>
    internal static unsafe class Utf8
    {
        /// <summary>The stack that callers give <see cref="Encode(string, Span{byte})"/>.</summary>
        public const int StackBytes = 512;

        /// <summary>The text and a NUL, in <paramref name="room"/> if they fit there.</summary>
        public static Span<byte> Encode(string text, Span<byte> room)
        {
            if (text is null)
                throw new ArgumentNullException(nameof(text));
            if (text.Contains('\0'))
                throw new ArgumentException("Camber's texts cannot hold U+0000.", nameof(text));
            int size = Encoding.UTF8.GetByteCount(text);
            if (size >= room.Length)
                room = new byte[size + 1];
            fixed (char* from = text)
            fixed (byte* to = room)
                Encoding.UTF8.GetBytes(from, text.Length, to, size);
            room[size] = 0;
            return room.Slice(0, size + 1);
        }

        /// <summary>For null it is empty, which `fixed` turns into NULL.</summary>
        public static Span<byte> Encode(string? text) =>
            text is null ? default : Encode(text, default);

        public static int Length(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0)
                length++;
            return length;
        }

        public static string Decode(byte* text) =>
            text == null ? "" : Encoding.UTF8.GetString(text, Length(text));

        public static int Hash(byte* text)
        {
            int hash = 0;
            for (int i = Length(text) - 1; i >= 0; i--)
                hash = unchecked((hash * 31) + text[i]);
            return hash;
        }

        public static bool Same(byte* a, byte* b, int length)
        {
            for (int i = 0; i < length; i++)
            {
                if (a[i] != b[i])
                    return false;
            }
            return true;
        }

        /// <summary>Whether <paramref name="length"/> bytes spell <paramref name="other"/>.</summary>
        public static bool Spells(byte* text, int length, string? other)
        {
            if (other is null || other.Length > length || other.Contains('\0'))
                return false;
            Span<byte> encoded = Encode(other, stackalloc byte[StackBytes]);
            fixed (byte* bytes = encoded)
                return encoded.Length - 1 == length && Same(text, bytes, length);
        }
    }
}
