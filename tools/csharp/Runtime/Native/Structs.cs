#nullable enable

// The structs of the C headers, member for member: CClientView is camber_client_view. A C bool is a
// byte here, which keeps each of them blittable.
#pragma warning disable CS0649 // C writes the fields.

namespace Camber.Native
{
    internal unsafe struct CError
    {
        public const int MessageBytes = 508;

        public CamberStatus Status;
        public fixed byte Message[MessageBytes];
    }

    internal unsafe struct CBuffer
    {
        public byte* Data;
        public nuint Size, Capacity;
        public byte Fixed, Failed;
    }

    internal unsafe struct CItem
    {
        public byte* Key;
        public nuint Index;
        public byte* Value, Next, End;
        public byte Keyed;
    }

    internal struct CInput
    {
        public sbyte Throttle;
        public byte Brake;
        public sbyte Steer;
        public byte ReservedByte;
        public Buttons Buttons;
        public ushort Reserved;
    }

    internal struct CHandling
    {
        public double Grip, MaxSpeed, Acceleration, Braking, SteerRate, Drag;
    }

    internal struct CFootprint
    {
        public byte Enabled, Disc;
        public double Radius, HalfWidth, HalfDepth;
        public ulong Reserved;
    }

    internal unsafe struct CEntity
    {
        public byte* Id, Source;
        public uint Slot;
        public ulong Birth;
        public uint Roles;
        public int Seat;
        public double X, Y, Z, Yaw, Vx, Vz, Speed, Along, Across;
        public CarKind Kind;
        public byte HasHandling;
        public CHandling Handling;
        public byte* Surface;
        public CFootprint Patch, Obstacle, Trigger;
        public double YawRate;
        public byte Airborne;
        public byte* ClassName;
        public double Lift;
        public byte* Effects;
        public fixed ulong Reserved[11];
    }

    internal unsafe struct CSlab
    {
        public fixed byte Id[EntityId.MaxBytes + 1];
        public byte* Treadmill;
        public uint Index;
        public double X, Y, Z, Yaw;
        public fixed ulong Reserved[2];
    }

    internal unsafe struct CRace
    {
        public RacePhase Phase;
        public double Seconds;
        public uint Laps;
        public double Distance, StartAlong, FinishAlong;
        public fixed ulong Reserved[6];
    }

    internal unsafe struct CStanding
    {
        public uint Position, Laps;
        public double Distance, LastLapSeconds, BestLapSeconds;
        public byte Finished;
        public double FinishSeconds;
        public byte WrongWay;
        public double Score;
        public byte Scored, Eliminated;
        public fixed ulong Reserved[4];
    }

    internal unsafe struct CBot
    {
        public fixed double Memory[16];
    }

    internal unsafe struct CClientEntities
    {
        public CEntity* Items;
        public nuint Count;
    }

    internal unsafe struct CClientStanding
    {
        public byte* Id;
        public CStanding Standing;
        public fixed ulong Reserved[2];
    }

    internal unsafe struct CClientView
    {
        public double Tick;
        public byte HasHash;
        public ulong Hash;
        public CEntity* Car;
        public CClientEntities Cars, Patches, Obstacles, Triggers, Props;
        public CSlab* Slabs;
        public nuint SlabCount;
        public CRace* Race;
        public CClientStanding* Standings;
        public nuint StandingCount;
        public byte* Vars;
        public fixed ulong Reserved[15];
    }

    internal unsafe struct CPrediction
    {
        public ulong Id;
        public Fate Fate;
        public byte* Event;
        public fixed ulong Reserved[4];
    }

    internal unsafe struct CClientCorrections
    {
        public ulong Count;
        public double TotalM, WorstM;
        public fixed ulong Reserved[2];
    }

    internal unsafe struct CClientInfo
    {
        public byte Joined;
        public double RoundTripSeconds, Tick, Lead;
        public ulong Snapshots, Inputs, LateInputs, Desyncs, BytesDown, BytesUp, JoinBytes;
        public CClientCorrections Own, Rivals;
        public byte Udp;
        public fixed ulong Reserved[15];
    }

    internal unsafe struct CClientOptions
    {
        public byte* Address, Room, Role, Stream, Name, Token, Resume;
        public double Rate;
        public byte* Create, OtherKeys;
        public double TimeoutSeconds;
        public nint OnEvent, OnMessage;
        public void* Context;
        public nint OnSnapshot;
        public double ResumeSeconds;
        public byte* ClassName;
        public nint OnPrediction;
        public byte* Match, Classes, Data;
        public byte NoRoom, NoUdp;
        public byte* CaFile;
        public fixed ulong Reserved[7];
    }
}
