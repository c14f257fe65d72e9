package flipdrop;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Runs a Java solution for runner.py, with a new class loader for each request. The arguments are
 * the folder of classes, and the names of those that the solution's own file declares.
 */
public final class Driver {
    private static final String ANSWER = System.getenv("FLIPDROP_ANSWER");
    private static final String REQUESTS = System.getenv("FLIPDROP_REQUESTS");
    private static final String REPLIES = System.getenv("FLIPDROP_REPLIES");
    private static final Path INPUT = Path.of("/dev/stdin");

    private static final Map<String, byte[]> classFiles = new TreeMap<>();
    private static List<String> ownClasses;
    private static ClassLoader loader;
    private static boolean hasStaticState = true;
    private static volatile int status;
    private static volatile boolean hasExited;

    private static final class Exit extends Error {}

    /** Defines the solution's classes anew, and with them their static fields. */
    private static final class FreshLoader extends ClassLoader {
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            byte[] file = classFiles.get(name);
            if (file == null) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, file, 0, file.length);
        }
    }

    /** Standard output that the solution cannot close, and that is deaf after its exit. */
    private static final class Output extends FileOutputStream {
        Output() {
            super(FileDescriptor.out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!hasExited) super.write(bytes, offset, length);
        }

        @Override
        public void close() {}
    }

    /** The solution's System.exit is compiled as this. */
    public static void exit(int exitStatus) {
        System.out.flush();
        if (REQUESTS == null) System.exit(exitStatus);
        if (!hasExited) status = exitStatus;
        hasExited = true;
        throw new Exit();
    }

    public static void main(String[] arguments) throws Exception {
        readClassFiles(Path.of(arguments[0]));
        ownClasses = List.of(arguments).subList(1, arguments.length);
        OutputStream output = new Output();
        if (REQUESTS == null) exit(runLikeAProcess(output));
        InputStream requests = new FileInputStream("/dev/fd/" + REQUESTS);
        PrintStream replies = new PrintStream(new FileOutputStream("/dev/fd/" + REPLIES));
        while (requests.read() >= 0) {
            System.setIn(new ByteArrayInputStream(Files.readAllBytes(INPUT)));
            replies.write((runLikeAProcess(output) + "\n").getBytes());
        }
    }

    private static void readClassFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : (Iterable<Path>) files::iterator) {
                String name = folder.relativize(file).toString().replace('/', '.');
                if (name.endsWith(".class") && !name.startsWith(Driver.class.getName()))
                    classFiles.put(name.replaceFirst("\\.class$", ""), Files.readAllBytes(file));
            }
        }
    }

    private static int runLikeAProcess(OutputStream output) throws InterruptedException {
        status = 0;
        hasExited = false;
        PrintStream printed = new PrintStream(new BufferedOutputStream(output));
        System.setOut(printed);
        try {
            runSolution();
        } catch (Throwable error) {
            if (!hasExited) {
                printError(error);
                status = 1;
            }
        }
        joinOtherThreads();
        printed.flush();
        return status;
    }

    private static void runSolution() throws Exception {
        if (ANSWER == null) {
            call(find("Main", "main", String[].class), new String[0]);
        } else {
            Object answer = call(find("Solution", "solution", int[][].class), readBoard());
            Files.writeString(Path.of(ANSWER), answer + "\n");
        }
    }

    /** Any class of the file may hold the method; the judge's name for that class breaks a tie. */
    private static Method find(String usualClass, String name, Class<?> parameter)
            throws ReflectiveOperationException {
        if (hasStaticState) loader = new FreshLoader();
        hasStaticState = false;
        List<Method> methods = new ArrayList<>();
        for (String className : classFiles.keySet()) {
            for (Field field : loader.loadClass(className).getDeclaredFields())
                hasStaticState |= isStaticState(field);
            for (Method method : loader.loadClass(className).getDeclaredMethods())
                if (method.getName().equals(name)
                        && ownClasses.contains(method.getDeclaringClass().getSimpleName())
                        && !Modifier.isAbstract(method.getModifiers())
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {parameter}))
                    methods.add(method);
        }
        if (methods.isEmpty())
            throw new NoSuchMethodException(name + "(" + parameter.getSimpleName() + ")");
        methods.sort(
                Comparator.comparing(
                        method -> !method.getDeclaringClass().getSimpleName().equals(usualClass)));
        return methods.get(0);
    }

    /** Without any, the loader is kept, which saves linking each lambda again. */
    private static boolean isStaticState(Field field) {
        int modifiers = field.getModifiers();
        boolean isConstant = Modifier.isFinal(modifiers) && field.getType().isPrimitive();
        return Modifier.isStatic(modifiers) && !isConstant;
    }

    private static Object call(Method method, Object argument) throws ReflectiveOperationException {
        method.setAccessible(true);
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        return method.invoke(isStatic ? null : construct(method.getDeclaringClass()), argument);
    }

    private static Object construct(Class<?> type) throws ReflectiveOperationException {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Constructor<?> constructor =
                isInner
                        ? type.getDeclaredConstructor(type.getEnclosingClass())
                        : type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return isInner
                ? constructor.newInstance(construct(type.getEnclosingClass()))
                : constructor.newInstance();
    }

    private static int[][] readBoard() throws IOException {
        return Files.readAllLines(INPUT).stream()
                .skip(1)
                .map(row -> Arrays.stream(row.split(" ")).mapToInt(Integer::parseInt).toArray())
                .toArray(int[][]::new);
    }

    /** Solutions start a thread to get a deeper stack, and return from main at once. */
    private static void joinOtherThreads() throws InterruptedException {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads)))
            if (thread != Thread.currentThread() && !thread.isDaemon()) {
                thread.join();
                joinOtherThreads();
                return;
            }
    }

    /** Ends the stack trace where the solution was entered. */
    private static void printError(Throwable thrown) {
        Throwable error = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        StackTraceElement[] frames = error.getStackTrace();
        int kept = frames.length;
        while (kept > 0 && !classFiles.containsKey(frames[kept - 1].getClassName())) kept--;
        error.setStackTrace(Arrays.copyOf(frames, kept));
        error.printStackTrace();
    }
}
