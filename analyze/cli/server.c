#include "cli/server.h"

#include "base/clock.h"
#include "base/files.h"
#include "cli/output.h"
#include "process/interrupts.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <poll.h>
#include <signal.h>

#define MOST_CONNECTIONS 32U
#define MOST_OF_ONE_CLIENT 8U
#define CONNECTION_MEMORY ((size_t)16384)
/* For a request to arrive, and again for its answer to be taken. The library's own limit is on
 * silence, which a slow client never reaches. */
#define PATIENCE_US 10000000
#define TICK_MS 1000

struct client {
    struct MHD_Connection *connection; /* NULL in a free place */
    uint64_t deadline_us;
};

struct server {
    const struct ga_server_page *page;
    struct client clients[MOST_CONNECTIONS];
};

bool ga_server_parse_address(const char *text, union ga_server_address *address,
                             struct ga_error *error) {
    const char *colon = strrchr(text, ':');
    const char *digits = colon != NULL ? colon + 1 : text;
    unsigned long port = strtoul(digits, NULL, 10);
    if (*digits == '\0' || digits[strspn(digits, "0123456789")] != '\0' || port > UINT16_MAX)
        return ga_fail(error, "'%s' does not end with a port, as in 9464 or 0.0.0.0:9464", text);
    int length = colon != NULL ? (int)(colon - text) : 0;
    bool is_v6 = length > 2 && text[0] == '[' && text[length - 1] == ']';
    char host[2 * INET6_ADDRSTRLEN];
    snprintf(host, sizeof host, "%.*s", is_v6 ? length - 2 : length, is_v6 ? text + 1 : text);
    bool is_loopback = length == 0 || strcmp(host, "localhost") == 0;
    *address = (union ga_server_address){.v6 = {0}};
    if (is_v6)
        address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
    else
        address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
    int parsed = is_v6
                     ? inet_pton(AF_INET6, host, &address->v6.sin6_addr)
                     : inet_pton(AF_INET, is_loopback ? "127.0.0.1" : host, &address->v4.sin_addr);
    return parsed == 1 ||
           ga_fail(error, "'%.*s' is not an IP address, such as 0.0.0.0 or [::1]", length, text);
}

struct address_text {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
};

static struct address_text describe(const union ga_server_address *address) {
    char host[INET6_ADDRSTRLEN];
    struct address_text result;
    if (address->any.sa_family == AF_INET6)
        snprintf(result.text, sizeof result.text, "[%s]:%d",
                 inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host),
                 ntohs(address->v6.sin6_port));
    else
        snprintf(result.text, sizeof result.text, "%s:%d",
                 inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host),
                 ntohs(address->v4.sin_port));
    return result;
}

/* Gives the socket, or -1. A port of 0 becomes the one that the kernel chose. */
static int open_socket(union ga_server_address *address, struct ga_error *error) {
    socklen_t size = address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
    int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, &address->any, size) == 0 && listen(fd, MOST_CONNECTIONS) == 0 &&
        getsockname(fd, &address->any, &size) == 0)
        return fd;
    ga_error_set_errno(error, "cannot listen on %s", describe(address).text);
    ga_files_close(&fd);
    return -1;
}

/* Gives the place of `known`, which is NULL for a free one, to `connection` with a new deadline. */
static void set_client(struct server *server, const struct MHD_Connection *known,
                       struct MHD_Connection *connection) {
    for (size_t i = 0; i < MOST_CONNECTIONS; i++) {
        if (server->clients[i].connection == known) {
            server->clients[i] = (struct client){connection, ga_clock_us() + PATIENCE_US};
            return;
        }
    }
}

static void on_connection(void *server, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode code) {
    (void)context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        set_client(server, NULL, connection);
    else
        set_client(server, connection, NULL);
}

static void drop_slow_clients(const struct server *server) {
    for (const struct client *client = server->clients; client < server->clients + MOST_CONNECTIONS;
         client++) {
        if (client->connection != NULL && ga_clock_us() > client->deadline_us)
            shutdown(MHD_get_connection_info(client->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                         ->connect_fd,
                     SHUT_RDWR);
    }
}

static unsigned make_answer(const struct ga_server_page *page, const char *path, const char *method,
                            struct ga_text *body) {
    if (strcmp(path, page->path) != 0) {
        ga_text_format(body, "There is only %s.\n", page->path);
        return MHD_HTTP_NOT_FOUND;
    }
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        ga_text_format(body, "%s can only be read.\n", page->path);
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    }
    page->fill(body, page->context);
    if (!body->failed)
        return MHD_HTTP_OK;
    ga_output_no_memory();
    ga_text_free(body);
    return MHD_HTTP_INTERNAL_SERVER_ERROR;
}

/* It answers as soon as the headers are there, so no request's body is ever read. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_size, void **request) {
    (void)version;
    (void)upload;
    (void)upload_size;
    (void)request;
    struct server *server = context;
    struct ga_text body = {0};
    unsigned status = make_answer(server->page, path, method, &body);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.bytes.count, body.bytes.items, MHD_RESPMEM_MUST_COPY);
    ga_text_free(&body);
    if (response == NULL)
        return MHD_NO;
    set_client(server, connection, connection);
    bool ok =
        MHD_add_response_header(response, "Content-Type",
                                status == MHD_HTTP_OK ? server->page->media_type : "text/plain") &&
        MHD_add_response_header(response, "Allow", "GET, HEAD") &&
        MHD_add_response_header(response, "Connection", "close") &&
        MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return ok ? MHD_YES : MHD_NO;
}

static void serve(struct MHD_Daemon *daemon, const struct server *server) {
    struct pollfd events = {.fd = MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                            .events = POLLIN};
    while (ga_interrupts_count() == 0) {
        MHD_run(daemon);
        drop_slow_clients(server);
        MHD_UNSIGNED_LONG_LONG wait_ms;
        bool has_work = MHD_get_timeout(daemon, &wait_ms) == MHD_YES && wait_ms < TICK_MS;
        poll(&events, 1, has_work ? (int)wait_ms : TICK_MS);
    }
}

bool ga_server_run(union ga_server_address address, const struct ga_server_page *page,
                   struct ga_error *error) {
    int fd = open_socket(&address, error);
    if (fd < 0)
        return false;
    signal(SIGPIPE, SIG_IGN);
    struct server server = {.page = page};
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_EPOLL, 0, NULL, NULL, on_request, &server, MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, MHD_OPTION_PER_IP_CONNECTION_LIMIT,
        MOST_OF_ONE_CLIENT, MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, &server, MHD_OPTION_END);
    if (daemon == NULL)
        return ga_fail_errno(error, "cannot serve on %s", describe(&address).text);
    ga_output_message("serving http://%s%s", describe(&address).text, page->path);
    serve(daemon, &server);
    MHD_stop_daemon(daemon);
    return true;
}
