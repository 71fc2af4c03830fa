#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Camber
{
    /// <summary>A list in a message, which expires with it. A foreach allocates nothing.</summary>
    public readonly struct ValueList<T> : IReadOnlyList<T>
    {
        private readonly Value _rows;
        private readonly Func<Value, T> _read;

        internal ValueList(Value rows, Func<Value, T> read)
        {
            _rows = rows;
            _read = read;
        }

        /// <inheritdoc/>
        public int Count => _rows.Count;

        /// <inheritdoc/>
        public T this[int index] => _rows[index] is { Kind: not ValueKind.Absent } row
            ? _read(row)
            : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Steps through the items.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Steps through the items.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly Func<Value, T> _read;
            private Value.Enumerator _rows;

            internal Enumerator(ValueList<T> list)
            {
                _read = list._read;
                _rows = list._rows.GetEnumerator();
            }

            /// <inheritdoc/>
            public readonly T Current => _read(_rows.Current);

            readonly object? IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => _rows.MoveNext();

            /// <inheritdoc/>
            public void Reset() => _rows.Reset();

            /// <inheritdoc/>
            public readonly void Dispose() { }
        }
    }
}
