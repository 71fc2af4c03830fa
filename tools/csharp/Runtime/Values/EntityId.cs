#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>
    /// An entity's id, held in the struct itself. It never expires and allocates nothing, so it
    /// suits as the key of a dictionary of game objects. The default one is empty.
    /// </summary>
    public unsafe struct EntityId : IEquatable<EntityId>, IEquatable<string>
    {
        /// <summary>The most bytes that an id has, as UTF-8.</summary>
        public const int MaxBytes = 63;

        // It is the only field, and is padded with NULs, so the struct's address is a C text.
        private fixed byte _bytes[MaxBytes + 1];

        /// <summary>The id with this text.</summary>
        /// <exception cref="ArgumentException">It is too long to be one.</exception>
        public EntityId(string id)
        {
            Span<byte> encoded = Utf8.Encode(id, stackalloc byte[Utf8.StackBytes]);
            fixed (byte* text = encoded)
                this = new EntityId(text);
        }

        internal EntityId(byte* text)
        {
            this = default;
            int length = Utf8.Length(text);
            if (length > MaxBytes)
                throw new ArgumentException($"An id has at most {MaxBytes} bytes, got {length}.");
            for (int i = 0; i < length; i++)
                _bytes[i] = text[i];
        }

        /// <summary>Whether the two are the same id.</summary>
        public static bool operator ==(EntityId a, EntityId b) => a.Equals(b);

        /// <summary>Whether the two differ.</summary>
        public static bool operator !=(EntityId a, EntityId b) => !a.Equals(b);

        /// <summary>Whether the id has this text.</summary>
        public static bool operator ==(EntityId a, string? b) => a.Equals(b);

        /// <summary>Whether the id has another text.</summary>
        public static bool operator !=(EntityId a, string? b) => !a.Equals(b);

        /// <inheritdoc/>
        public readonly bool Equals(EntityId other)
        {
            EntityId self = this;
            return Utf8.Same(self._bytes, other._bytes, Utf8.Length(self._bytes) + 1);
        }

        /// <inheritdoc/>
        public readonly bool Equals(string? other)
        {
            EntityId self = this;
            return Utf8.Spells(self._bytes, Utf8.Length(self._bytes), other);
        }

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is EntityId other && Equals(other);

        /// <inheritdoc/>
        public override readonly int GetHashCode()
        {
            EntityId self = this;
            return Utf8.Hash(self._bytes);
        }

        /// <summary>The id as a string, which allocates.</summary>
        public override readonly string ToString()
        {
            EntityId self = this;
            return Utf8.Decode(self._bytes);
        }
    }
}
