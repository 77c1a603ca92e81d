/* diagconv._library: the calls of diagconv.h, for Python. _library.pyi has their types. */
#define Py_LIMITED_API 0x030A0000
#include <Python.h>
#include <diagconv/diagconv.h>

#define LOG_CAPSULE "diagconv_log"
#define STREAM_CAPSULE "arrow_array_stream"

static unsigned long main_thread;
/* What a signal's handler has raised during a wait. It cannot pass through a stream's reader. */
static PyObject *interruption[3];

/* Python runs the handlers of signals in its main thread only. */
static bool goes_on(void *unused)
{
    (void)unused;
    if (PyThread_get_thread_ident() != main_thread)
        return true;
    PyGILState_STATE state = PyGILState_Ensure();
    bool is_interrupted = PyErr_CheckSignals() != 0;
    if (is_interrupted) {
        for (size_t index = 0; index < 3; index++)
            Py_CLEAR(interruption[index]);
        PyErr_Fetch(&interruption[0], &interruption[1], &interruption[2]);
    }
    PyGILState_Release(state);
    return !is_interrupted;
}

static PyObject *raise_interruption(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    if (!interruption[0] || PyThread_get_thread_ident() != main_thread)
        Py_RETURN_NONE;
    PyErr_Restore(interruption[0], interruption[1], interruption[2]);
    interruption[0] = interruption[1] = interruption[2] = NULL;
    return NULL;
}

/* ---- Logs ---- */

/* Takes over both, of which either may be NULL after a failure. */
static PyObject *append(PyObject *list, PyObject *item)
{
    if (list && (!item || PyList_Append(list, item) != 0))
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

static PyObject *describe_table(const struct diagconv_table *table)
{
    PyObject *columns = PyList_New(0);
    for (size_t index = 0; columns && index < table->column_count; index++) {
        const struct diagconv_column *column = &table->columns[index];
        columns = append(columns, Py_BuildValue("ssss", column->name, column->type, column->unit,
                                                column->description));
    }
    return Py_BuildValue("sssKN", table->name, table->kind, table->description,
                         (unsigned long long)table->row_count, columns);
}

static PyObject *describe_problem(const struct diagconv_problem *problem)
{
    PyObject *offsets = PyList_New(0);
    for (size_t index = 0; offsets && index < problem->offset_count; index++)
        offsets = append(offsets, PyLong_FromUnsignedLongLong(problem->first_offsets[index]));
    return Py_BuildValue("sssKKNN", problem->input, problem->kind, problem->meaning,
                         (unsigned long long)problem->count, (unsigned long long)problem->bytes,
                         offsets, PyBool_FromLong(problem->is_harmless));
}

static void close_log(PyObject *capsule)
{
    diagconv_close(PyCapsule_GetPointer(capsule, LOG_CAPSULE));
}

static PyObject *describe_log(const struct diagconv_log *log)
{
    PyObject *tables = PyList_New(0);
    PyObject *problems = PyList_New(0);
    for (size_t index = 0; tables && index < log->table_count; index++)
        tables = append(tables, describe_table(log->tables[index]));
    for (size_t index = 0; problems && index < log->problem_count; index++)
        problems = append(problems, describe_problem(&log->problems[index]));
    return Py_BuildValue("NsNN", PyCapsule_New((void *)log, LOG_CAPSULE, close_log), log->error,
                         tables, problems);
}

/* The result points into the tuple of bytes, and is to be freed. */
static const char **list_of(PyObject *tuple)
{
    const char **list = calloc((size_t)PyTuple_Size(tuple) + 1, sizeof *list);
    if (!list)
        PyErr_NoMemory();
    for (Py_ssize_t index = 0; list && index < PyTuple_Size(tuple) && !PyErr_Occurred(); index++)
        PyArg_Parse(PyTuple_GetItem(tuple, index), "y", &list[index]);
    return list;
}

static PyObject *open_log(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *sql = NULL;
    PyObject *inputs = NULL;
    PyObject *options = NULL;
    if (!PyArg_ParseTuple(arguments, "zO!O!k", &sql, &PyTuple_Type, &inputs, &PyTuple_Type,
                          &options, &main_thread))
        return NULL;
    const struct diagconv_request request = {list_of(inputs), list_of(options), goes_on,
                                             .is_quick = true};
    const struct diagconv_log *log = NULL;
    if (!PyErr_Occurred()) {
        PyThreadState *state = PyEval_SaveThread();
        log = sql ? diagconv_query(&request, sql) : diagconv_open(&request);
        PyEval_RestoreThread(state);
    }
    free((void *)request.inputs);
    free((void *)request.options);
    if (log)
        return describe_log(log);
    return PyErr_Occurred() ? NULL : PyErr_NoMemory();
}

static PyObject *complete_log(PyObject *module, PyObject *capsule)
{
    (void)module;
    const struct diagconv_log *log = PyCapsule_GetPointer(capsule, LOG_CAPSULE);
    if (!log)
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    log = diagconv_complete(log);
    PyEval_RestoreThread(state);
    return log ? describe_log(log) : PyErr_NoMemory();
}

/* ---- Streams ---- */

static void close_stream(PyObject *capsule)
{
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, STREAM_CAPSULE);
    if (stream->release) /* else a reader has taken it over */
        stream->release(stream);
    free(stream);
}

static PyObject *read_table(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *capsule = NULL;
    const char *name = NULL;
    const struct diagconv_log *log = PyArg_ParseTuple(arguments, "Os", &capsule, &name)
                                         ? PyCapsule_GetPointer(capsule, LOG_CAPSULE)
                                         : NULL;
    if (!log)
        return NULL;
    struct ArrowArrayStream *stream = malloc(sizeof *stream);
    int failure = stream ? diagconv_read(log, name, stream) : ENOMEM;
    if (!failure)
        return PyCapsule_New(stream, STREAM_CAPSULE, close_stream);
    free(stream);
    return failure == ENOMEM
               ? PyErr_NoMemory()
               : PyErr_Format(PyExc_KeyError, "no readable log has the table %s", name);
}

PyMODINIT_FUNC PyInit__library(void);

PyMODINIT_FUNC PyInit__library(void)
{
    static PyMethodDef functions[] = {{"open", open_log, METH_VARARGS},
                                      {"complete", complete_log, METH_O},
                                      {"read", read_table, METH_VARARGS},
                                      {"raise_interruption", raise_interruption, METH_NOARGS},
                                      {NULL}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "diagconv._library", NULL, -1, functions};
    return PyModule_Create(&module);
}
