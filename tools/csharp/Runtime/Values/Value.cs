#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using Camber.Native;

namespace Camber
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing, as for a key that is not there.</summary>
        Absent,
        /// <summary>JSON's null.</summary>
        Null,
        /// <summary>True or false.</summary>
        Bool,
        /// <summary>A double.</summary>
        Number,
        /// <summary>UTF-8 without NUL.</summary>
        Text,
        /// <summary>Any bytes.</summary>
        Bytes,
        /// <summary>Values in order.</summary>
        List,
        /// <summary>Values by key, in the order written.</summary>
        Map,
    }

    /// <summary>
    /// JSON-shaped data, such as an event or Vars. Reading allocates nothing, and a value of
    /// another kind reads as false, 0, "" or no items. One from a client is borrowed, and throws
    /// once it has expired: see <see cref="Keep"/>. The default one is absent.
    /// </summary>
    public readonly unsafe partial struct Value : IEnumerable<Value>
    {
        // A kept value lies at an offset in _kept. A borrowed one has no array, which `fixed` turns
        // into NULL, so that its offset is its address.
        private readonly Term _term;
        private readonly byte[]? _kept;
        private readonly long _offset;

        internal Value(Term term, byte* at) : this(term, null, (long)at) { }

        private Value(Term term, byte[]? kept, long offset)
        {
            _term = term;
            _kept = kept;
            _offset = offset;
        }

        /// <summary>What it holds.</summary>
        public ValueKind Kind
        {
            get { fixed (byte* kept = _kept) return C.camber_kind_of(At(kept)); }
        }

        /// <summary>Whether it is neither absent nor null.</summary>
        public bool Exists => Kind > ValueKind.Null;

        /// <summary>Whether it is true.</summary>
        public bool IsTrue
        {
            get { fixed (byte* kept = _kept) return C.camber_bool(At(kept)) != 0; }
        }

        /// <summary>The number, or 0.</summary>
        public double Number
        {
            get { fixed (byte* kept = _kept) return C.camber_number(At(kept)); }
        }

        /// <summary>The number, or null if it is none.</summary>
        public double? NumberOrNull => Kind == ValueKind.Number ? Number : (double?)null;

        /// <summary>The text, or an empty one.</summary>
        public Utf8Text Text
        {
            get
            {
                if (Kind != ValueKind.Text)
                    return default;
                fixed (byte* kept = _kept)
                    return new Utf8Text(_term, _kept, C.camber_text(At(kept)) - kept);
            }
        }

        /// <summary>How many items a list or a map has. It walks them.</summary>
        public int Count
        {
            get { fixed (byte* kept = _kept) return (int)C.camber_count(At(kept)); }
        }

        /// <summary>A map's keys and values, for foreach.</summary>
        public MapEntries Entries => new MapEntries(this);

        internal byte[]? Kept => _kept;

        /// <summary>A map's value for a key, or an absent one.</summary>
        public Value this[string key]
        {
            get
            {
                Span<byte> encoded = Utf8.Encode(key, stackalloc byte[Utf8.StackBytes]);
                fixed (byte* text = encoded)
                    return Get(text);
            }
        }

        /// <summary>A map's value for an entity's id, or an absent one.</summary>
        public Value this[EntityId id] => Get((byte*)&id);

        /// <summary>The item at an index, or an absent value. It walks those before.</summary>
        public Value this[int index]
        {
            get
            {
                foreach (Value item in this)
                {
                    if (index-- == 0)
                        return item;
                }
                return default;
            }
        }

        /// <summary>A copy on the managed heap, which never expires.</summary>
        public Value Keep()
        {
            fixed (byte* kept = _kept)
                return Copy(At(kept));
        }

        /// <summary>A copy of the bytes that a value of that kind holds.</summary>
        public byte[] ToBytes()
        {
            nuint size;
            fixed (byte* kept = _kept)
            {
                byte* bytes = C.camber_bytes(At(kept), &size);
                return new Span<byte>(bytes, (int)size).ToArray();
            }
        }

        /// <summary>The value in JSON's notation, for a log. An absent one is "".</summary>
        public override string ToString() => ValuePrinter.Print(this);

        /// <summary>Steps through the values of a list or a map.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<Value> IEnumerable<Value>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal static Value Copy(byte* value) => value == null
            ? default
            : new Value(default, new Span<byte>(value, (int)C.camber_value_size(value)).ToArray(), 0);

        /// <summary>Its address, while <see cref="Kept"/> is fixed at <paramref name="kept"/>.</summary>
        internal byte* At(byte* kept)
        {
            _term.Check();
            return kept + _offset;
        }

        private Value Get(byte* key)
        {
            fixed (byte* kept = _kept)
            {
                byte* found = C.camber_get(At(kept), key);
                return found == null ? default : new Value(_term, _kept, found - kept);
            }
        }

        /// <summary>Steps through the items of a list or a map.</summary>
        public struct Enumerator : IEnumerator<Value>
        {
            private readonly Value _whole;
            private CItem _item; // with offsets for pointers, since a kept value may move

            internal Enumerator(Value whole)
            {
                _whole = whole;
                Current = default;
                Key = default;
                fixed (byte* kept = whole._kept)
                    _item = Shift(C.camber_items(whole.At(kept)), -(long)kept);
            }

            /// <inheritdoc/>
            public Value Current { get; private set; }

            internal Utf8Text Key { get; private set; }

            readonly object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext()
            {
                _whole._term.Check();
                fixed (byte* kept = _whole._kept)
                {
                    CItem item = Shift(_item, (long)kept);
                    if (C.camber_next(&item) == 0)
                        return false;
                    Current = new Value(_whole._term, _whole._kept, item.Value - kept);
                    if (item.Keyed != 0)
                        Key = new Utf8Text(_whole._term, _whole._kept, item.Key - kept);
                    _item = Shift(item, -(long)kept);
                    return true;
                }
            }

            /// <inheritdoc/>
            public void Reset() => this = new Enumerator(_whole);

            /// <inheritdoc/>
            public readonly void Dispose() { }

            private static CItem Shift(CItem item, long by)
            {
                item.Next += by;
                item.End += by;
                return item;
            }
        }
    }
}
