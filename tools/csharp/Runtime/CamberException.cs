#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>The kind of a failure.</summary>
    public enum CamberStatus
    {
        /// <summary>No failure.</summary>
        Ok,
        /// <summary>The input is wrong, or the server refused it.</summary>
        Invalid,
        /// <summary>The input passes a named limit, or the room is full.</summary>
        Limit,
        /// <summary>What came made no sense.</summary>
        Damaged,
        /// <summary>A later release wrote it.</summary>
        TooNew,
        /// <summary>It was made for something else.</summary>
        Mismatch,
        /// <summary>Native memory ran out.</summary>
        NoMemory,
        /// <summary>A socket or a file failed, or the server ended the connection.</summary>
        Environment,
    }

    /// <summary>A failure of the client, or a request that the server refused.</summary>
    public sealed class CamberException : Exception
    {
        internal CamberException(CamberStatus status, string message, string? code = null)
            : base(message)
        {
            Status = status;
            Code = code;
        }

        /// <summary>The kind of failure.</summary>
        public CamberStatus Status { get; }

        /// <summary>For a request, the protocol's code, such as "forbidden", or "lost".</summary>
        public string? Code { get; }

        internal static unsafe CamberException From(CError* error) =>
            new CamberException(error->Status, Utf8.Decode(error->Message));

        internal static unsafe CamberException OfRequest(CError* error) => new CamberException(
            error->Status, Utf8.Decode(error->Message), error->Status == CamberStatus.Environment ? "lost" : null);

        internal static CamberException From(Value refusal)
        {
            string code = refusal["code"].Text.ToString();
            CamberStatus status = code switch
            {
                "lost" or "overloaded" or "internal" => CamberStatus.Environment,
                "limit" or "quota" or "room_full" => CamberStatus.Limit,
                _ => CamberStatus.Invalid,
            };
            return new CamberException(status, $"{code}: {refusal["message"].Text}", code);
        }

        internal static CamberException NoMemory() =>
            new CamberException(CamberStatus.NoMemory, "out of native memory");
    }
}
