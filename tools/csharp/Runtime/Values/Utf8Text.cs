#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>
    /// A text that compares with strings and allocates nothing. It expires with the view or the
    /// value that it came from. The default one is empty.
    /// </summary>
    public readonly unsafe struct Utf8Text : IEquatable<Utf8Text>, IEquatable<string>
    {
        // As in Value.
        private readonly Term _term;
        private readonly byte[]? _kept;
        private readonly long _offset;

        internal Utf8Text(Term term, byte* at) : this(term, null, (long)at) { }

        internal Utf8Text(Term term, byte[]? kept, long offset)
        {
            _term = term;
            _kept = kept;
            _offset = offset;
        }

        /// <summary>Whether it has no characters.</summary>
        public bool IsEmpty => Equals("");

        /// <summary>Whether the two are the same text.</summary>
        public static bool operator ==(Utf8Text a, string? b) => a.Equals(b);

        /// <summary>Whether the two differ.</summary>
        public static bool operator !=(Utf8Text a, string? b) => !a.Equals(b);

        /// <summary>Whether the two are the same text.</summary>
        public static bool operator ==(Utf8Text a, Utf8Text b) => a.Equals(b);

        /// <summary>Whether the two differ.</summary>
        public static bool operator !=(Utf8Text a, Utf8Text b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(string? other)
        {
            fixed (byte* kept = _kept)
                return Utf8.Spells(At(kept), Utf8.Length(At(kept)), other);
        }

        /// <inheritdoc/>
        public bool Equals(Utf8Text other)
        {
            fixed (byte* kept = _kept, otherKept = other._kept)
            {
                byte* a = At(kept), b = other.At(otherKept);
                int length = Utf8.Length(a);
                return length == Utf8.Length(b) && Utf8.Same(a, b, length);
            }
        }

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Utf8Text other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode()
        {
            fixed (byte* kept = _kept)
                return Utf8.Hash(At(kept));
        }

        /// <summary>The text as an id, which never expires.</summary>
        /// <exception cref="ArgumentException">It is too long to be one.</exception>
        public EntityId ToId()
        {
            fixed (byte* kept = _kept)
                return new EntityId(At(kept));
        }

        /// <summary>A copy as a string, which allocates.</summary>
        public override string ToString()
        {
            fixed (byte* kept = _kept)
                return Utf8.Decode(At(kept));
        }

        /// <summary>Whether one of its words, between spaces, is <paramref name="word"/>.</summary>
        internal bool HasWord(string word)
        {
            fixed (byte* kept = _kept)
            {
                byte* text = At(kept);
                for (int length = Utf8.Length(text), start = 0, end = 0; start < length; start = ++end)
                {
                    while (end < length && text[end] != ' ')
                        end++;
                    if (Utf8.Spells(text + start, end - start, word))
                        return true;
                }
                return false;
            }
        }

        private byte* At(byte* kept)
        {
            _term.Check();
            return kept + _offset;
        }
    }
}
