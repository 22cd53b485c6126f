/** Speaks the play protocol for a student's Java method. The judge writes TilejudgeMain.java to start it. */
final class TilejudgeCall {
    private static final String HINTS = "-123+";
    private final java.io.BufferedReader input = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
    private final java.io.PrintWriter output =
        new java.io.PrintWriter(new java.io.FileOutputStream(java.io.FileDescriptor.out));
    private final java.util.Map<String, String[]> roles = new java.util.HashMap<>();
    private final String moves;
    private final int[] values;
    private int rows, columns;
    private boolean slides;

    /** The student's code reads nothing, and prints to the error output. */
    TilejudgeCall(String moves, int[] values) {
        this.moves = moves;
        this.values = values;
        System.setIn(new java.io.ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
    }

    /** `call` is the method's name, and then the names of its arguments. */
    TilejudgeCall add(String role, String... call) {
        roles.put(role, call);
        return this;
    }

    /** The class of this name, in whichever package it is; or null. */
    private static Class<?> findClass(String name) throws java.io.IOException, ClassNotFoundException {
        java.nio.file.Path top = java.nio.file.Paths.get("java-output");
        try (java.util.stream.Stream<java.nio.file.Path> files = java.nio.file.Files.walk(top)) {
            java.nio.file.Path found = files.filter(file -> file.endsWith(name + ".class"))
                                           .sorted()
                                           .min(java.util.Comparator.comparingInt(java.nio.file.Path::getNameCount))
                                           .orElse(null);
            return found == null
                ? null
                : Class.forName(top.relativize(found).toString().replaceAll("[.]class$", "").replace('/', '.'));
        }
    }

    private static Class<?> typeOf(String argument) {
        switch (argument) {
        case "board":
            return int[][].class;
        case "legal":
        case "tiles":
        case "hints":
            return int[].class;
        default:
            return int.class;
        }
    }

    /** A number may also be declared as a long. */
    private static java.lang.reflect.Method findMethod(Class<?> owner, String[] call) {
        for (; owner != null; owner = owner.getSuperclass())
            for (java.lang.reflect.Method method : owner.getDeclaredMethods()) {
                Class<?>[] types = method.getParameterTypes();
                boolean fits = method.getName().equals(call[0]) && types.length == call.length - 1;
                for (int i = 0; fits && i < types.length; i++)
                    fits = (types[i] == long.class ? int.class : types[i]) == typeOf(call[i + 1]);
                if (fits)
                    return method;
            }
        return null;
    }

    private Object convert(String argument, String[] words) {
        switch (argument) {
        case "board":
            int[][] board = new int[rows][columns];
            for (int cell = 0; cell < rows * columns; cell++)
                board[cell / columns][cell % columns] = values[Character.digit(words[1].charAt(cell), 36)];
            return board;
        case "game":
            return (int) Long.parseLong(words[0]);
        case "score":
            return (int) Long.parseLong(words[words.length - 1]);
        case "hint":
            return HINTS.indexOf(words[2]);
        case "last_slide":
            return moves.indexOf(words[2]);
        case "tiles":
            return words[4].chars().map(digit -> values[Character.digit(digit, 36)]).toArray();
        case "hints":
            return words[5].chars().map(HINTS::indexOf).toArray();
        default:
            return words[3].chars().map(slides ? moves::indexOf : digit -> Character.digit(digit, 36)).sorted().toArray();
        }
    }

    private static String shown(Object value) {
        String text = value instanceof int[] ? java.util.Arrays.toString((int[]) value)
            : value instanceof String        ? "\"" + value + "\""
                                             : String.valueOf(value);
        return text.substring(0, Math.min(text.length(), 200)).replace('\n', ' ');
    }

    private static boolean isWhole(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    private String slide(Object value, String legal) {
        String letter = "?";
        if (isWhole(value) && ((Number) value).longValue() >= 0 && ((Number) value).longValue() < 4)
            letter = String.valueOf(moves.charAt(((Number) value).intValue()));
        else if (String.valueOf(value).matches("(?i)[URDL]|up|right|down|left"))
            letter = value.toString().substring(0, 1).toUpperCase(java.util.Locale.ROOT);
        return legal.contains(letter) ? letter : letter + " " + shown(value);
    }

    /** What the method does not choose is the first tile and the last hint. */
    private String placement(Object value, String[] words) {
        int[] chosen = value instanceof Integer ? new int[] {(Integer) value}
            : value instanceof int[]            ? (int[]) value
                                                : new int[0];
        int tile = Character.digit(words[4].charAt(0), 36);
        if (chosen.length > 1)
            for (tile = 0; tile < values.length && values[tile] != chosen[1];)
                tile++;
        int hint = chosen.length > 2 ? chosen[2] : HINTS.indexOf(words[5].charAt(words[5].length() - 1));
        if (chosen.length < 1 || chosen.length > 3 || chosen[0] < 0 || chosen[0] >= 16 || tile == values.length ||
            hint < 0 || hint >= HINTS.length())
            return "? " + shown(value);
        return Integer.toString(chosen[0], 36) + Integer.toString(tile, 36) + (hint > 0 ? HINTS.charAt(hint) : "") +
            " " + shown(value);
    }

    private void serve(java.lang.reflect.Method method, Object agent, String[] call) throws Exception {
        output.println("ready scores");
        output.flush();
        Object[] given = new Object[call.length - 1];
        for (String count; (count = input.readLine()) != null; output.flush())
            for (int left = Integer.parseInt(count); left > 0; left--) {
                String[] words = input.readLine().split(" ");
                for (int i = 0; i < given.length; i++)
                    given[i] = convert(call[i + 1], words);
                Object value = method.invoke(agent, given);
                output.println(slides ? slide(value, words[3]) : placement(value, words));
            }
    }

    /** Leaves out the frames below the student's own. */
    private static void printTrace(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int kept = frames.length;
        while (kept > 0 && frames[kept - 1].getClassName().matches("(Tilejudge|java[.]|jdk[.]|sun[.]).*"))
            kept--;
        error.setStackTrace(java.util.Arrays.copyOf(frames, kept));
        error.printStackTrace();
    }

    private void start(String name, String[] call) throws Exception {
        Class<?> owner = findClass(name);
        java.lang.reflect.Method method = findMethod(owner, call);
        if (method == null) {
            java.util.StringJoiner wanted = new java.util.StringJoiner(", ", call[0] + "(", ")");
            for (int i = 1; i < call.length; i++)
                wanted.add(typeOf(call[i]).getSimpleName() + " " + call[i]);
            output.println("! " + name + ".java has no class " + name + " with a method " + wanted + ".");
            return;
        }
        method.setAccessible(true);
        Object agent = null;
        if (!java.lang.reflect.Modifier.isStatic(method.getModifiers())) {
            java.lang.reflect.Constructor<?> constructor = owner.getDeclaredConstructor();
            constructor.setAccessible(true);
            agent = constructor.newInstance();
        }
        serve(method, agent, call);
    }

    void run(String name) throws Exception {
        String[] greeting = input.readLine().split(" ");
        slides = greeting[2].equals("player");
        rows = Integer.parseInt(greeting[4]);
        columns = Integer.parseInt(greeting[5]);
        int status = 1;
        try {
            start(name, roles.get(greeting[2]));
            status = 0;
        } catch (java.lang.reflect.InvocationTargetException | ExceptionInInitializerError error) {
            printTrace(error.getCause());
        } catch (NoSuchMethodException error) {
            output.println("! The class " + name + " needs a constructor with no arguments, or a static method.");
        }
        output.flush();
        System.exit(status);
    }
}
