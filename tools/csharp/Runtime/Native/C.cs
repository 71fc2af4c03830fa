#nullable enable
using System.Runtime.InteropServices;

namespace Camber.Native
{
    /// <summary>
    /// The calls of the C library. A camber_value is a struct of one pointer, which 64-bit
    /// platforms pass and return as that pointer.
    /// </summary>
    internal static unsafe class C
    {
        private const string Library = "camber-client";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte* camber_value_check(byte* bytes, nuint size);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern nuint camber_value_size(byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern ValueKind camber_kind_of(byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte camber_bool(byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern double camber_number(byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte* camber_text(byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte* camber_bytes(byte* value, nuint* size);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern nuint camber_count(byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte* camber_get(byte* map, byte* key);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern CItem camber_items(byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte camber_next(CItem* item);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_put_null(CBuffer* to, byte* key);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_put_bool(CBuffer* to, byte* key, byte value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_put_number(CBuffer* to, byte* key, double value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_put_text(CBuffer* to, byte* key, byte* text);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_put_bytes(CBuffer* to, byte* key, byte* bytes, nuint size);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_put(CBuffer* to, byte* key, byte* value);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern nuint camber_open_list(CBuffer* to, byte* key);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern nuint camber_open_map(CBuffer* to, byte* key);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_close(CBuffer* to, nuint mark);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_buffer_append(CBuffer* buffer, void* bytes, nuint size);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_buffer_clear(CBuffer* buffer);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_buffer_free(CBuffer* buffer);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern CInput camber_input_of(double throttle, double brake, double steer);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern Buttons camber_button(byte* names, byte* name, CError* error);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void* camber_rollback_predicted(void* rollback);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern CInput camber_bot_drive(CBot* bot, void* world, uint seat);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void* camber_client_connect(CClientOptions* options, CError* error);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_client_close(void* client);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte camber_client_poll(void* client, CError* error);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte camber_client_resume(void* client, CError* error);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_client_wait(void* client, double seconds);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte* camber_client_welcome(void* client);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern CClientInfo camber_client_about(void* client);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte camber_client_input_due(void* client);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern ulong camber_client_drive(void* client, CInput input);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void camber_client_hold(void* client, Buttons buttons);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte camber_client_send(void* client, byte* request, CError* error);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern uint camber_client_request(
            void* client, byte* type, byte* keys, CError* error);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte* camber_client_reply(void* client, uint request);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern CClientView* camber_client_present(void* client);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern CClientView* camber_client_latest(void* client);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern byte camber_client_entity(
            void* client, byte* id, byte* source, CBuffer* to);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern double camber_client_render_tick(void* client);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern CClientView* camber_client_interpolate(void* client, double tick);

        [DllImport(Library, CallingConvention = Cdecl, ExactSpelling = true)]
        public static extern void* camber_client_rollback(void* client);
    }
}
