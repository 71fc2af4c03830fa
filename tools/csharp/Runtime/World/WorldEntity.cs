#nullable enable
using Camber.Native;

namespace Camber
{
    /// <summary>Who drives a car.</summary>
    public enum CarKind
    {
        /// <summary>A seat.</summary>
        Driver,
        /// <summary>Traffic.</summary>
        Traffic,
        /// <summary>An enemy.</summary>
        Enemy,
    }

    /// <summary>
    /// A car, patch, obstacle, trigger or prop, which expires with its view. Units are metres,
    /// seconds and radians. Y is up, and forward is (sin Yaw, 0, cos Yaw): see <see cref="Axes"/>.
    /// </summary>
    public readonly unsafe struct WorldEntity
    {
        private readonly WorldView _view;
        private readonly CEntity* _entity;

        internal WorldEntity(WorldView view, CEntity* entity)
        {
            _view = view;
            _entity = entity;
        }

        /// <summary>Its id.</summary>
        public EntityId Id => new EntityId(Entity->Id);

        /// <summary>The entity of the scene that says how it looks.</summary>
        public EntityId Source => new EntityId(Entity->Source);

        /// <summary>Its place along the world's X axis.</summary>
        public double X => Entity->X;

        /// <summary>Its height.</summary>
        public double Y => Entity->Y;

        /// <summary>Its place along the world's Z axis.</summary>
        public double Z => Entity->Z;

        /// <summary>Its heading.</summary>
        public double Yaw => Entity->Yaw;

        /// <summary>How fast <see cref="Yaw"/> grows.</summary>
        public double YawRate => Entity->YawRate;

        /// <summary>Its velocity along the world's X axis.</summary>
        public double VelocityX => Entity->Vx;

        /// <summary>Its velocity along the world's Z axis.</summary>
        public double VelocityZ => Entity->Vz;

        /// <summary>Its speed under its own power.</summary>
        public double Speed => Entity->Speed;

        /// <summary>How far along the track it is; 0 without one.</summary>
        public double Along => Entity->Along;

        /// <summary>How far right of the track's centreline it is; 0 without one.</summary>
        public double Across => Entity->Across;

        /// <summary>Who drives a car.</summary>
        public CarKind Kind => Entity->Kind;

        /// <summary>Whether a car is in flight.</summary>
        public bool Airborne => Entity->Airborne != 0;

        /// <summary>How far a car's wheels are above the ground.</summary>
        public double Lift => Entity->Lift;

        /// <summary>A seat's class; empty without one.</summary>
        public Utf8Text ClassName => new Utf8Text(_view.Term, Entity->ClassName);

        /// <summary>The names of a car's effects, with a space between.</summary>
        public Utf8Text Effects => new Utf8Text(_view.Term, Entity->Effects);

        /// <summary>A car's handling after surfaces, if it has any.</summary>
        public Handling? Handling =>
            Entity->HasHandling != 0 ? new Handling(Entity->Handling) : (Handling?)null;

        /// <summary>A patch's surface, such as "oil".</summary>
        public Utf8Text Surface => new Utf8Text(_view.Term, Entity->Surface);

        /// <summary>The shape of one of the view's patches.</summary>
        public Footprint Patch => new Footprint(Entity->Patch);

        /// <summary>The shape of one of the view's obstacles.</summary>
        public Footprint Obstacle => new Footprint(Entity->Obstacle);

        /// <summary>The shape of one of the view's triggers.</summary>
        public Footprint Trigger => new Footprint(Entity->Trigger);

        /// <summary>Its variables, as a map; absent if it has none.</summary>
        public Value Vars => _view.Vars[Id];

        /// <summary>Its standing in the race, if it has one.</summary>
        public Standing? Standing => _view.FindStanding(Id);

        private CEntity* Entity
        {
            get
            {
                _ = _view.View;
                return _entity;
            }
        }

        /// <summary>Whether a car has the effect of this name, such as "boost".</summary>
        public bool HasEffect(string name) => Effects.HasWord(name);
    }
}
