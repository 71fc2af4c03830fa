#nullable enable

namespace Camber
{
    /// <summary>For <c>foreach (var (key, value) in map.Entries)</c>.</summary>
    public struct MapEntries
    {
        private Value.Enumerator _items;

        internal MapEntries(Value map) =>
            _items = (map.Kind == ValueKind.Map ? map : default).GetEnumerator();

        /// <summary>The present entry.</summary>
        public readonly (Utf8Text Key, Value Value) Current => (_items.Key, _items.Current);

        /// <summary>Starts to step through the entries.</summary>
        public readonly MapEntries GetEnumerator() => this;

        /// <summary>Goes to the next entry, if there is one.</summary>
        public bool MoveNext() => _items.MoveNext();
    }
}
