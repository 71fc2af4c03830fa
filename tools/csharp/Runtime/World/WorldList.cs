#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Camber
{
    internal delegate T RowReader<out T>(WorldView view, IntPtr rows, int index);

    /// <summary>One list of a view, which expires with it. A foreach allocates nothing.</summary>
    public readonly struct WorldList<T> : IReadOnlyList<T>
    {
        private readonly WorldView _view;
        private readonly IntPtr _rows;
        private readonly int _count;
        private readonly RowReader<T> _read;

        internal unsafe WorldList(WorldView view, void* rows, nuint count, RowReader<T> read)
        {
            _view = view;
            _rows = (IntPtr)rows;
            _count = (int)count;
            _read = read;
        }

        /// <inheritdoc/>
        public int Count
        {
            get
            {
                _view.Term.Check();
                return _count;
            }
        }

        /// <inheritdoc/>
        public T this[int index] => (uint)index < (uint)Count
            ? _read(_view, _rows, index)
            : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Steps through the items.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Steps through the items.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly WorldList<T> _list;
            private int _index;

            internal Enumerator(WorldList<T> list)
            {
                _list = list;
                _index = -1;
            }

            /// <inheritdoc/>
            public readonly T Current => _list[_index];

            readonly object? IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++_index < _list.Count;

            /// <inheritdoc/>
            public void Reset() => _index = -1;

            /// <inheritdoc/>
            public readonly void Dispose() { }
        }
    }
}
