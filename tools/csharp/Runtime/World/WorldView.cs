#nullable enable
using System;
using Camber.Native;

namespace Camber
{
    /// <summary>
    /// The world at one moment. It is borrowed from the client, and throws once it has expired, as do
    /// its lists and entities.
    /// </summary>
    public readonly unsafe struct WorldView
    {
        private static readonly RowReader<WorldEntity> s_entity =
            (view, rows, index) => new WorldEntity(view, (CEntity*)rows + index);

        private static readonly RowReader<Slab> s_slab =
            (_, rows, index) => new Slab((CSlab*)rows + index);

        private static readonly RowReader<Standing> s_standing =
            (_, rows, index) => new Standing((CClientStanding*)rows + index);

        private readonly Term _term;
        private readonly CClientView* _view;

        internal WorldView(Term term, CClientView* view)
        {
            _term = term;
            _view = view;
        }

        /// <summary>The moment, which may lie between two ticks.</summary>
        public double Tick => View->Tick;

        /// <summary>The world's hash. Null on the delta stream, and between snapshots.</summary>
        public ulong? Hash => View->HasHash != 0 ? View->Hash : (ulong?)null;

        /// <summary>The client's own among <see cref="Cars"/>, if it has one.</summary>
        public WorldEntity? Car =>
            View->Car == null ? (WorldEntity?)null : new WorldEntity(this, View->Car);

        /// <summary>Taken seats, traffic and enemies.</summary>
        public WorldList<WorldEntity> Cars => List(View->Cars);

        /// <summary>Surface patches, enabled or not.</summary>
        public WorldList<WorldEntity> Patches => List(View->Patches);

        /// <summary>Enabled obstacles, whose X and Z are their centres.</summary>
        public WorldList<WorldEntity> Obstacles => List(View->Obstacles);

        /// <summary>Triggers, armed or not.</summary>
        public WorldList<WorldEntity> Triggers => List(View->Triggers);

        /// <summary>All else that moves or comes from a pool, such as shots.</summary>
        public WorldList<WorldEntity> Props => List(View->Props);

        /// <summary>The pieces of an endless road about the followed car.</summary>
        public WorldList<Slab> Slabs =>
            new WorldList<Slab>(this, View->Slabs, View->SlabCount, s_slab);

        /// <summary>The race, if the world has one.</summary>
        public Race? Race => View->Race == null ? (Race?)null : new Race(*View->Race);

        /// <summary>The race's standings, by position.</summary>
        public WorldList<Standing> Standings =>
            new WorldList<Standing>(this, View->Standings, View->StandingCount, s_standing);

        /// <summary>A game's variables, as {ENTITY: {KEY: VALUE}}.</summary>
        public Value Vars => new Value(_term, View->Vars);

        internal Term Term => _term;

        internal CClientView* View
        {
            get
            {
                _term.Check();
                return _view != null
                    ? _view
                    : throw new InvalidOperationException("This is a default struct, and no view.");
            }
        }

        /// <summary>The car with this id, if it is in the view.</summary>
        public WorldEntity? FindCar(EntityId id)
        {
            foreach (WorldEntity car in Cars)
            {
                if (car.Id == id)
                    return car;
            }
            return null;
        }

        /// <summary>The standing of the car with this id, if it has one.</summary>
        public Standing? FindStanding(EntityId id)
        {
            foreach (Standing standing in Standings)
            {
                if (standing.Id == id)
                    return standing;
            }
            return null;
        }

        private WorldList<WorldEntity> List(CClientEntities entities) =>
            new WorldList<WorldEntity>(this, entities.Items, entities.Count, s_entity);
    }
}
